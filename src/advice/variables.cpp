#include "advice/variables.h"

#include "advice/commands.h"
#include "advice/cures.h"
#include "advice/system.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/sandboxes.h"
#include "query/variables.h"

namespace icd {

Advice variable_advice(const Facts& facts, const std::string& name, const std::optional<std::string>& value,
                       const std::string& text) {
    const std::string change = value ? format("change it to {}", shell_word(*value, shell_of(facts))) : "take it out";
    if (is_set_by_launcher(facts, name))
        return {format("{} is set in the program or its launcher, so {} there, and in your shell if that sets it too.",
                       name, change)};
    Advice advice = advice_for(facts, SetVariable{name, value}, text.empty() ? variable_origin(facts, name) : text);
    // A shell runs what some variables hold, so a snapshot must not choose the one to set.
    const bool is_harmless = !value || has(relevant_variables(), name) || (name == "PATH" && value == plain_path);
    if (!can_be_spelled(advice.command) || !is_harmless)
        return {format("Find where {} is set, and {}.", name, change)};
    return advice;
}

bool is_set_by_launcher(const Facts& facts, const std::string& name) {
    return facts.program && facts.program->run && has(facts.program->run->own_variables, name);
}

Advice program_advice(const Facts& facts, const std::string& text, const std::string& name, const std::string& value) {
    if (is_set_by_launcher(facts, name) || shell_of(facts) == Shell::Cmd || !has(relevant_variables(), name))
        return variable_advice(facts, name, value, text);
    return {text, {shell_of(facts), {ProgramCall{program_words(facts), {{name, value}}}}}};
}

std::string variable_origin(const Facts& facts, const std::string& name) {
    const auto found = facts.variable_origins.find(name);
    return found == facts.variable_origins.end() ? "" : format("it is set in {}", found->second);
}

Advice library_path_advice(const Facts& facts, const std::string& directory) {
    Strings rest = words(facts.process.variable("LD_LIBRARY_PATH").value_or(""), ":");
    erase_where(rest, [&](const std::string& item) { return same_path(item, directory); });
    return variable_advice(facts, "LD_LIBRARY_PATH", rest.empty() ? std::nullopt : std::optional(join(rest, ":")));
}

void advise_making_variables_persistent(const Facts& facts, std::vector<Advice>& remedy) {
    const Sandbox* sandbox = find_sandbox(facts.hardware.sandbox);
    const Advice* setter = first_where(remedy, [](const Advice& advice) {
        return advice.cure_as<SetVariable>() && advice.cure_as<SetVariable>()->value;
    });
    if (!setter || facts.host.windows || (facts.program && facts.program->run))
        return;
    const std::string name = setter->cure_as<SetVariable>()->name;
    const std::string value = setter->cure_as<SetVariable>()->value.value_or("");
    if (const auto option = option_advice(facts, format("environment.variables.{} = {};", name, nix_string(value))))
        remedy.push_back(*option);
    else if (sandbox && !sandbox->with_variable.before.empty())
        remedy.push_back({format("To make it last inside {}:", sandbox->name),
                          {},
                          {sandbox->with_variable.around(format("{}={}", name, shell_word(value, Shell::Sh)))}});
}

} // namespace icd
