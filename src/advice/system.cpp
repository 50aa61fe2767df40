#include "advice/system.h"

#include "advice/commands.h"
#include "advice/cures.h"
#include "base/escape.h"
#include "base/ranges.h"
#include "knowledge/distributions.h"
#include "knowledge/limits.h"
#include "query/variables.h"

namespace icd {

std::string with_nodes(const Sandbox& sandbox, const Strings& nodes) {
    const Strings quoted = mapped(nodes, [&](const std::string& node) {
        return join(Strings(sandbox.names_nodes_twice ? 2 : 1, shell_word(node, Shell::Sh)), " ");
    });
    return sandbox.with_nodes.around(sandbox.between_nodes.empty() ? "" : join(quoted, sandbox.between_nodes));
}

Advice update_advice(const Facts& facts, const Sandbox& sandbox, const Gpu& gpu) {
    return {format("on the host; it fetches org.freedesktop.Platform.GL.{}-{}, which matches the kernel module",
                   gpu.module, replace_all(gpu.module_version, ".", "-")),
            user_command(facts, words(sandbox.update))};
}

Advice read_failure_advice(const ReadFailure& failure) {
    return {failure.is_silent_mount()
                ? "Bring its server back, or unmount it. If it is only slow, allow more time with --timeout."
                : "Look in the system's log for the fault of that disk or mount, and run icd-doctor again."};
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

std::vector<Advice> dockerfile_advice(const Facts& facts, ShellCommand command) {
    const Sandbox* sandbox = find_sandbox(facts.hardware.sandbox);
    if (!sandbox || !sandbox->built_from_dockerfile)
        return {};
    command.shell = Shell::Sh;
    return {{"To make it last, add to the Dockerfile:", {}, {"RUN " + spelled(command)}}};
}

std::vector<Advice> limit_advice(const Facts& facts, Resource resource) {
    const ResourceNames names = names_of(resource);
    if (facts.program && facts.program->run && has(facts.program->run->own_limits, resource))
        return {{format("The program or its launcher lowers this limit, so raise it there: look for {} or prlimit.",
                        names.ulimit)}};
    const std::optional<uint64_t> hard = limit_on(resource, facts.process.hard_limits);
    const std::string places = format("a shell's profile, \"{}\" in /etc/security/limits.conf, or a service's {}",
                                      names.limits_item, names.systemd_setting);
    const std::string at_its_root = is_scheduled(facts.process) ? "the scheduler sets the limit: ask it for more"
                                                                : "raise it where it is set: " + places;
    if (hard && hard == limit_on(resource, facts.process.limits) && (!facts.process.elevated || facts.process.caller))
        return {{.text = format("That is the hard limit too, which this shell cannot undo, so {}.", at_its_root),
                 .cure = RaiseLimit{resource}}};
    return {advice_for(facts, RaiseLimit{resource}, "in the shell that starts the program"),
            {format("If that is refused or not enough, {}.", at_its_root)}};
}

std::vector<Advice> opening_advice(const Facts& facts, const std::string& file) {
    return {{"", root_command(facts, {"chmod", "a+r"}, {file})},
            {"shows whether a folder above it is closed too", user_command(facts, {"namei", "-l"}, {file})}};
}

Advice give_back_advice(const Facts& facts, const std::string& user, const std::string& folder) {
    return {"root once ran a program with that HOME", root_command(facts, {"chown", "-R"}, {user + ":", folder})};
}

} // namespace icd
