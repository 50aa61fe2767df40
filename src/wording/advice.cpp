#include "wording/advice.h"

#include "base/escape.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/distributions.h"
#include "knowledge/loader_rules.h"
#include "query/queries.h"

namespace icd {
namespace {

/// Among copies of a driver, the ids change as soon as one is disabled, and the same command would take the next.
const std::string& lasting_handle(const Facts& facts, const Driver& driver) {
    const bool has_twin = any_of(facts.drivers, [&](const Driver& other) {
        return &other != &driver && other.native && product_of(other) == product_of(driver);
    });
    return has_twin ? driver.real_path : driver.id;
}

Advice read_only_advice(const Facts& facts, const EntrySource& source, const Strings& options) {
    const std::string obstacle = format("{} is on a read-only file system", source.path);
    if (source.reading.holds_layers || has(options, "--disable"))
        return {format("{}. Remount it, or change the image that it comes from.", obstacle)};
    return {format("gives this shell a directory of its own, since {}", obstacle),
            isolate_command(facts, has(options, "--driver") ? Strings{options.back()} : Strings())};
}

} // namespace

Advice fix_advice(const Facts& facts, const EntrySource& source, const std::string& what, const Driver* driver,
                  const Strings& options) {
    if (source.state.read_only)
        return read_only_advice(facts, source, options);
    Strings arguments{"fix"};
    if (!facts.host.offline)
        arguments.emplace_back("--write");
    append(arguments, options);
    const bool needs_root = !facts.host.offline && (!source.state.writable || facts.process.caller);
    const bool lost_to_root = driver && needs_root && driver->must_be_named_to_root();
    if (driver && (driver->requested || lost_to_root || driver->access.distrust.has_value()) &&
        !has(options, "--driver"))
        append(arguments, {"--driver", driver->real_path});
    const std::string text = facts.host.offline                 ? "shows the change to make in the image"
                             : needs_root && facts.host.windows ? what + "; run it in an administrator's prompt"
                                                                : what;
    return {text, doctor_command(facts, arguments, needs_root)};
}

Advice disable_advice(const Facts& facts, const Driver& driver) {
    for (const EntrySource& source : facts.sources)
        if (const Entry* entry = first_where(source.entries, [&](const Entry& e) {
                return source.role.editable && e.naming == Entry::Read && means(e, driver);
            }))
            return entry->pin != Pin::None
                       ? pin_advice(facts, *entry)
                       : fix_advice(facts, source, format("takes {} out of service; undo brings it back", driver.id),
                                    nullptr, {"--disable", lasting_handle(facts, driver)});
    const Entry* entry = registration_of(facts, driver);
    if (!entry)
        return {"Nothing registers it, so no program is harmed."};
    return {format("Take {} out of {}, which --disable does not edit.", entry->name, source_of(facts, entry)->path)};
}

Advice variable_advice(const Facts& facts, const std::string& name, const std::optional<std::string>& value,
                       const std::string& text) {
    const std::string change = value ? format("change it to {}", shell_word(*value, shell_of(facts))) : "take it out";
    if (is_set_by_launcher(facts, name))
        return {format("{} is set in the program or its launcher, so {} there, and in your shell if that sets it too.",
                       name, change)};
    const ShellCommand command{shell_of(facts), {}, {{name, value}}};
    // A shell runs what some variables hold, so a snapshot must not choose the one to set.
    if (!can_be_spelled(command) || (value && !has(relevant_variables(), name)))
        return {format("Find where {} is set, and {}.", name, change)};
    return {text.empty() ? variable_origin(facts, name) : text, command};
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

std::vector<Advice> install_advice(const Facts& facts, const std::vector<Package>& packages,
                                   const std::string& otherwise) {
    const Distribution* distribution = find_distribution(facts.host.distribution);
    const Package* package = package_for(packages, facts.host.distribution, facts.host.release);
    if (!distribution || !package || package->name.empty())
        return {{!package || package->remark.empty() ? otherwise : format("{} {}.", otherwise, package->remark)}};
    std::string name(package->name);
    std::string remark(package->remark);
    if (package->ends_in_module_version) {
        const Gpu* gpu = first_where(facts.hardware.gpus, [](const Gpu& g) {
            return find_out_of_tree_module(g.module) && parse_number(split(g.module_version, '.').front());
        });
        if (!gpu)
            return {{"installs the branch that suits the card, with its kernel module",
                     root_command(facts, words(package->without_module))}};
        name += split(gpu->module_version, '.').front();
    }
    if (const auto option = option_advice(facts, format("hardware.graphics.extraPackages = [ pkgs.{} ];", name)))
        return {*option};
    if (const auto offer = facts.offers.find(name); offer != facts.offers.end() && !offer->second.exists)
        remark += remark.empty() ? "your package sources do not have it now" : ", which your package sources lack now";
    else if (offer != facts.offers.end() && !offer->second.removes.empty())
        remark = format("careful: that would remove {}", listed(offer->second.removes));
    std::vector<Advice> advice{
        {.text = remark, .command = root_command(facts, words(distribution->installer), {name}), .package = name}};
    if (!distribution->unattended_installer.empty())
        append(advice, dockerfile_advice(
                           facts, and_then(user_command(facts, words(distribution->index_updater)),
                                           user_command(facts, words(distribution->unattended_installer), {name}))));
    return advice;
}

std::vector<Advice> install_advice(const Facts& facts, const Vendor& vendor, const std::string& otherwise) {
    std::vector<Advice> advice = install_advice(facts, vendor.packages, otherwise);
    // Its library must match the host's kernel module, so it has no place in an image.
    if (const GpuMaker* maker = find_gpu_maker(vendor.gpu_maker); maker && maker->out_of_tree)
        advice.resize(1);
    return advice;
}

std::string with_nodes(const Sandbox& sandbox, const Strings& nodes) {
    const Strings quoted = mapped(nodes, [](const std::string& node) { return shell_word(node, Shell::Sh); });
    return sandbox.with_nodes.around(sandbox.between_nodes.empty() ? "" : join(quoted, sandbox.between_nodes));
}

Advice pin_advice(const Facts& facts, const Entry& entry, const std::string& instead) {
    if (entry.pin == Pin::Immutable)
        return {format("{} is immutable, so fix leaves it; run icd-doctor again after this", entry.name),
                root_command(facts, {"chattr", "-ia"}, {entry.path})};
    return {format("{} is mounted here from elsewhere, so fix leaves it. {}", entry.name,
                   instead.empty() ? "Take that mount out of the container's options." : instead)};
}

Advice read_failure_advice(const ReadFailure& failure) {
    return {failure.is_silent_mount()
                ? "Bring its server back, or unmount it. If it is only slow, allow more time with --timeout."
                : "Look in the kernel's log for the fault of that disk or mount, and run icd-doctor again."};
}

std::string nix_string(const std::string& text) {
    const std::string escaped = replace_all(replace_all(printable(text), "\\", "\\\\"), "\"", "\\\"");
    return format("\"{}\"", replace_all(escaped, "$", "\\$"));
}

std::string nix_name(const std::string& text) {
    const bool is_plain =
        !text.empty() && lower(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string::npos;
    return is_plain ? text : nix_string(text);
}

std::optional<Advice> option_advice(const Facts& facts, const std::string& line) {
    const Distribution* distribution = find_distribution(facts.host.distribution);
    return distribution && distribution->is_declarative
               ? std::optional(Advice{"Add to configuration.nix, and run nixos-rebuild switch:", {}, {line}})
               : std::nullopt;
}

void advise_making_variables_persistent(const Facts& facts, std::vector<Advice>& remedy) {
    const Sandbox* sandbox = find_sandbox(facts.hardware.sandbox);
    const Advice* setter = first_where(remedy, [](const Advice& advice) {
        return !advice.command.assignments.empty() && advice.command.assignments.begin()->second;
    });
    if (!setter || facts.host.windows || (facts.program && facts.program->run))
        return;
    const std::string name = setter->command.assignments.begin()->first;
    const std::string value = setter->command.assignments.begin()->second.value_or("");
    if (const auto option = option_advice(facts, format("environment.variables.{} = {};", name, nix_string(value))))
        remedy.push_back(*option);
    else if (sandbox && !sandbox->with_variable.before.empty())
        remedy.push_back({format("To make it last inside {}:", sandbox->name),
                          {},
                          {sandbox->with_variable.around(format("{}={}", name, shell_word(value, Shell::Sh)))}});
}

std::vector<Advice> dockerfile_advice(const Facts& facts, ShellCommand command) {
    const Sandbox* sandbox = find_sandbox(facts.hardware.sandbox);
    if (!sandbox || !sandbox->built_from_dockerfile)
        return {};
    command.shell = Shell::Sh;
    return {{"To make it last, add to the Dockerfile:", {}, {"RUN " + spelled(command)}}};
}

} // namespace icd
