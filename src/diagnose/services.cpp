// Rules for the process that --pid names: what its unit forbids, and where each remedy is to be made.

#include "advice/commands.h"
#include "base/escape.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "diagnose/rules.h"
#include "knowledge/limits.h"

namespace icd {
namespace {

Advice unit_advice(const Facts& facts, const Service& service, const Strings& settings) {
    Strings lines{"[Service]"};
    append(lines, settings);
    if (service.unit.empty())
        return {format("Change this where {} is started, and start it again. For a systemd service, that is:",
                       service.name),
                {},
                lines};
    const ShellCommand edit = service.is_users_unit
                                  ? user_command(facts, {"systemctl", "--user", "edit"}, {service.unit})
                                  : root_command(facts, {"systemctl", "edit"}, {service.unit});
    return {"opens the unit's settings; add these lines, and restart the service", edit, lines};
}

/// As systemd.syntax(7) reads it. A line break would let others' text add a setting of its own.
std::string unit_word(const std::string& text) {
    const std::string escaped =
        replace_all(printable(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"")), "%", "%%");
    return escaped == text && shell_word(text, Shell::Sh) == text && !contains(text, "=") ? text
                                                                                          : format("\"{}\"", escaped);
}

std::string device_allowance(const std::string& node) {
    return format("DeviceAllow={} rw", unit_word(node));
}

bool is_allowed(const Strings& allowed, const std::string& node) {
    const std::string group = is_within(node, "/dev/dri") ? "drm" : trim(file_name(node), "0123456789");
    return any_of(allowed, [&](const std::string& item) {
        return item == node || matches("char-" + group, item) || (group == "nvidiactl" && item == "char-nvidia");
    });
}

Strings settings_for_nodes(const Facts& facts, const Finding& finding) {
    Strings settings;
    for (const Gpu& gpu : facts.hardware.gpus)
        for (const DeviceNode& node :
             any_of(gpu.nodes, [&](const DeviceNode& n) { return n.path == finding.subject.name; })
                 ? gpu.nodes
                 : std::vector<DeviceNode>()) {
            if (!node.exists && facts.hardware.sandbox.empty())
                add_once(settings, "PrivateDevices=no");
            if (node.exists && node.access == DeviceNode::Denied && node.group != 0)
                add_once(settings, "SupplementaryGroups=" + unit_word(node.group_name));
            if (node.exists && node.access == DeviceNode::Blocked)
                add_once(settings, device_allowance(node.path));
        }
    return settings;
}

Strings settings_for(const Facts& facts, const Finding& finding) {
    if (finding.code == Code::DevicePermission || finding.code == Code::DeviceNodeMissing)
        return settings_for_nodes(facts, finding);
    Strings settings;
    for (const Advice& advice : finding.remedy) {
        if (const auto* limit = advice.cure_as<RaiseLimit>())
            settings.push_back(format("{}=infinity", names_of(limit->resource).systemd_setting));
        if (const auto* variable = advice.cure_as<SetVariable>())
            settings.push_back(variable->value
                                   ? "Environment=" + unit_word(format("{}={}", variable->name, *variable->value))
                                   : "UnsetEnvironment=" + unit_word(variable->name));
    }
    return settings;
}

} // namespace

Verdict judge_device_policy(const Facts& facts) {
    Verdict verdict;
    if (!facts.service || !facts.service->allowed_devices)
        return verdict;
    Strings refused;
    for (const Gpu& gpu : facts.hardware.gpus)
        for (const DeviceNode& node : gpu.nodes)
            if (node.exists && !is_allowed(*facts.service->allowed_devices, node.path))
                add_once(refused, node.path);
    if (!refused.empty())
        verdict.add({Code::DevicePermission,
                     Severity::Error,
                     {Subject::File, refused.front()},
                     format("the device policy of {} does not allow {}", facts.service->unit, listed(refused)),
                     {"This is from the unit's settings. The probes ran outside its control group, so they may show a "
                      "device that it cannot open."},
                     {unit_advice(facts, *facts.service, mapped(refused, device_allowance))}});
    return verdict;
}

Verdict judge_confinement(const Facts& facts) {
    Verdict verdict;
    if (!facts.service)
        return verdict;
    const Service& service = *facts.service;
    Strings fences;
    std::vector<Advice> remedy;
    if (service.has_own_call_filter) {
        fences.emplace_back("a seccomp filter");
        remedy.push_back({"Try it once without SystemCallFilter and MemoryDenyWriteExecute in its unit, or without its "
                          "container's seccomp profile."});
    }
    if (!service.security_label.empty()) {
        fences.push_back(format("the security label {}", service.security_label));
        remedy.push_back({"shows what SELinux or AppArmor has refused",
                          root_command(facts, {"journalctl", "-b", "_TRANSPORT=audit"})});
    }
    if (!fences.empty())
        verdict.add({Code::NotExamined,
                     Severity::Note,
                     {},
                     format("{} runs under {}, and the probes did not", service.name, listed(fences)),
                     {"So it may be refused something that they were allowed."},
                     remedy});
    return verdict;
}

void direct_remedy_to_service(const Facts& facts, Finding& finding) {
    const Strings settings = facts.service ? settings_for(facts, finding) : Strings();
    if (settings.empty() && facts.service && facts.service->has_own_files &&
        has(std::vector{Subject::Entry, Subject::Driver, Subject::Loader}, finding.subject.kind) &&
        any_of(finding.remedy, [](const Advice& advice) { return !advice.command.empty(); }))
        finding.remedy.insert(
            finding.remedy.begin(),
            {format("{} has files of its own, so this is to be done inside its container, or to its image:",
                    facts.service->name)});
    if (settings.empty())
        return;
    erase_where(finding.remedy, [](const Advice& advice) { return advice.cure_as<SetVariable>() != nullptr; });
    finding.remedy.insert(finding.remedy.begin(), unit_advice(facts, *facts.service, settings));
}

} // namespace icd
