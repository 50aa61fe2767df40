#include "advice/system.h"

#include "base/escape.h"
#include "base/ranges.h"
#include "knowledge/distributions.h"

namespace icd {

std::string with_nodes(const Sandbox& sandbox, const Strings& nodes) {
    const Strings quoted = mapped(nodes, [](const std::string& node) { return shell_word(node, Shell::Sh); });
    return sandbox.with_nodes.around(sandbox.between_nodes.empty() ? "" : join(quoted, sandbox.between_nodes));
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

std::vector<Advice> dockerfile_advice(const Facts& facts, ShellCommand command) {
    const Sandbox* sandbox = find_sandbox(facts.hardware.sandbox);
    if (!sandbox || !sandbox->built_from_dockerfile)
        return {};
    command.shell = Shell::Sh;
    return {{"To make it last, add to the Dockerfile:", {}, {"RUN " + spelled(command)}}};
}

} // namespace icd
