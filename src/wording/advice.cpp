#include "wording/advice.h"

#include "base/escape.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/distributions.h"
#include "knowledge/loader_rules.h"
#include "query/queries.h"

namespace icd {
namespace {

bool takes_sudo(const Facts& facts) {
    return !facts.host.windows && (!facts.process.elevated || facts.process.caller);
}

Strings carried_options(const Facts& facts, const std::string& command, bool loses_variables) {
    const Request& request = facts.request;
    Strings options;
    const auto carry = [&](const char* option, const std::string& value) {
        if (!value.empty())
            append(options, {option, value});
    };
    const Loader* loader = default_loader(facts);
    if (command == "fix" || command == "scan") {
        carry("--root", request.root);
        carry("--app", loses_variables && request.app.empty() && loader && !loader->found_by.is_usual() ? loader->path()
                                                                                                        : request.app);
    }
    if (command == "scan" || command == "verify") {
        carry("--user", request.user);
        carry("--pid", request.process_id);
    }
    if (command == "undo") {
        carry("--state-dir", request.state_dir);
        return options;
    }
    carry("--vendors-dir", request.vendors_dir);
    carry("--state-dir", command == "fix" ? request.state_dir : "");
    for (const std::string& directory : request.search)
        carry("--search", directory);
    for (const std::string& root : request.cygwin_roots)
        carry("--cygwin-root", root);
    if (request.search_only)
        options.emplace_back("--search-only");
    return options;
}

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

Strings program_words(const Facts& facts) {
    return !facts.program       ? Strings{"COMMAND"}
           : facts.program->run ? facts.program->run->command
                                : Strings{facts.program->path};
}

} // namespace

Shell shell_of(const Facts& facts) {
    return facts.host.windows && !facts.host.cygwin && !facts.host.offline ? Shell::Cmd : Shell::Sh;
}

std::string shell_quoted(const Facts& facts, const std::string& word) {
    return shell_word(word, shell_of(facts));
}

std::string as_root(const Facts& facts, const std::string& command) {
    return takes_sudo(facts) && !facts.host.offline ? "sudo " + command : command;
}

std::string doctor_command(const Facts& facts, const Strings& arguments, bool needs_root) {
    const bool sudo = needs_root && takes_sudo(facts);
    Strings line{sudo ? facts.host.program_for_sudo : facts.host.program};
    append(line, arguments);
    const Strings options = carried_options(facts, arguments.front(), sudo);
    line.insert(std::find(line.begin(), line.end(), "--"), options.begin(), options.end());
    return (sudo ? "sudo " : "") +
           join(mapped(line, [&](const std::string& word) { return shell_quoted(facts, word); }), " ");
}

std::string isolate_command(const Facts& facts, const Strings& drivers) {
    const Process& process = facts.process;
    Strings arguments{"isolate"};
    append(arguments, drivers.empty() ? Strings{"--all"} : drivers);
    const std::string directory = process.has_writable_home
                                      ? shell_quoted(facts, join_path(process.home_for_advice(), "opencl-vendors"))
                                      : "\"$(mktemp -d)\"";
    const std::string command = format("{} --output {}", doctor_command(facts, arguments), directory);
    return shell_of(facts) == Shell::Cmd ? command : format("eval \"$({})\"", command);
}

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

std::string variable_command(const Facts& facts, const std::string& name, const std::optional<std::string>& value) {
    const bool spellable =
        !value || shell_of(facts) != Shell::Cmd || value->find_first_of("\"%\r\n") == std::string::npos;
    return shell_assignment(name, spellable ? value : std::nullopt, shell_of(facts));
}

Advice variable_advice(const Facts& facts, const std::string& name, const std::optional<std::string>& value,
                       const std::string& text) {
    if (is_set_by_launcher(facts, name))
        return {format("{} is set in the program or its launcher, so {} there, and in your shell if that sets it too.",
                       name, value ? format("change it to {}", shell_quoted(facts, *value)) : "take it out")};
    Advice advice{text.empty() ? variable_origin(facts, name) : text};
    advice.command = variable_command(facts, name, value);
    advice.changes = {{name, value}};
    return advice;
}

bool is_set_by_launcher(const Facts& facts, const std::string& name) {
    return facts.program && facts.program->run && has(facts.program->run->own_variables, name);
}

Advice program_advice(const Facts& facts, const std::string& text, const std::string& name, const std::string& value) {
    if (is_set_by_launcher(facts, name))
        return variable_advice(facts, name, value);
    if (shell_of(facts) == Shell::Cmd)
        return {text, variable_command(facts, name, value)};
    return {text, format("{}={} {}", name, shell_quoted(facts, value),
                         join(mapped(program_words(facts),
                                     [&](const std::string& word) { return shell_quoted(facts, word); }),
                              " "))};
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
            return find_out_of_tree_module(g.module) && !g.module_version.empty();
        });
        if (!gpu)
            return {{"installs the branch that suits the card, with its kernel module",
                     as_root(facts, std::string(package->without_module))}};
        name += split(gpu->module_version, '.').front();
    }
    if (const auto option = option_advice(facts, format("hardware.graphics.extraPackages = [ pkgs.{} ];", name)))
        return {*option};
    if (const auto offer = facts.offers.find(name); offer != facts.offers.end() && !offer->second.exists)
        remark += remark.empty() ? "your package sources do not have it now" : ", which your package sources lack now";
    else if (offer != facts.offers.end() && !offer->second.removes.empty())
        remark = format("careful: that would remove {}", listed(offer->second.removes));
    std::vector<Advice> advice{
        {.text = remark, .command = as_root(facts, format("{} {}", distribution->installer, name)), .package = name}};
    if (!distribution->unattended_installer.empty())
        append(advice, dockerfile_advice(facts, format("{} {}", distribution->unattended_installer, name)));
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
    return sandbox.with_nodes.around(sandbox.between_nodes.empty() ? "" : join(nodes, sandbox.between_nodes));
}

Advice pin_advice(const Facts& facts, const Entry& entry, const std::string& instead) {
    if (entry.pin == Pin::Immutable)
        return {format("{} is immutable, so fix leaves it; run icd-doctor again after this", entry.name),
                as_root(facts, "chattr -ia " + shell_quoted(facts, entry.path))};
    return {format("{} is mounted here from elsewhere, so fix leaves it. {}", entry.name,
                   instead.empty() ? "Take that mount out of the container's options." : instead)};
}

Advice read_failure_advice(const ReadFailure& failure) {
    return {failure.is_silent_mount()
                ? "Bring its server back, or unmount it. If it is only slow, allow more time with --timeout."
                : "Look in the kernel's log for the fault of that disk or mount, and run icd-doctor again."};
}

std::optional<Advice> option_advice(const Facts& facts, const std::string& line) {
    const Distribution* distribution = find_distribution(facts.host.distribution);
    return distribution && distribution->is_declarative
               ? std::optional(Advice{"Add to configuration.nix, and run nixos-rebuild switch:", "", {line}})
               : std::nullopt;
}

void make_variables_last(const Facts& facts, std::vector<Advice>& remedy) {
    const Sandbox* sandbox = find_sandbox(facts.hardware.sandbox);
    const Advice* setter = first_where(
        remedy, [](const Advice& advice) { return !advice.changes.empty() && advice.changes.begin()->second; });
    if (!setter || facts.host.windows || (facts.program && facts.program->run))
        return;
    const std::string name = setter->changes.begin()->first;
    const std::string value = setter->changes.begin()->second.value_or("");
    if (const auto option = option_advice(
            facts, format("environment.variables.{} = {};", name, replace_all(quoted_bytes(value), "${", "\\${"))))
        remedy.push_back(*option);
    else if (sandbox && !sandbox->with_variable.before.empty())
        remedy.push_back({format("To make it last inside {}:", sandbox->name),
                          "",
                          {sandbox->with_variable.around(format("{}={}", name, shell_quoted(facts, value)))}});
}

std::vector<Advice> dockerfile_advice(const Facts& facts, const std::string& command) {
    const Sandbox* sandbox = find_sandbox(facts.hardware.sandbox);
    if (!sandbox || !sandbox->built_from_dockerfile)
        return {};
    return {{"To make it last, add to the Dockerfile:", "", {"RUN " + command}}};
}

} // namespace icd
