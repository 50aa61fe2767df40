// Rules for a traced program whose own settings or build keep it from a device.

#include "advice/variables.h"
#include "base/ranges.h"
#include "trace/rules/traced_run.h"

namespace icd {

std::optional<Finding> judge_sanitizer(const TracedRun& traced) {
    const UsableDevice* lost = best_where(
        traced, [&](const UsableDevice& d) { return has(traced.run.declined_drivers, d.driver->real_path); });
    if (!lost || !traced.run.is_sanitized)
        return std::nullopt;
    const Experiment* sanitized = find_experiment(lost->driver->experiments, setting::sanitized);
    const Experiment* with_option = find_experiment(lost->driver->experiments, setting::sanitized_with_option);
    const bool is_cause = sanitized && !sanitized->probe.works();
    const bool is_cured = is_cause && with_option && with_option->probe.works();
    const std::string options = traced.facts.process.variable("ASAN_OPTIONS").value_or("");
    if (sanitized && !is_cause)
        return std::nullopt;
    Finding finding = traced.finding(
        Code::ProgramSetting, Severity::Error,
        format("did not get {}{} AddressSanitizer", lost->device->name(),
               is_cause ? format(", because {} declines under", lost->driver->id) : ", and it is built with"));
    finding.details = {
        is_cured   ? format("Probed under the sanitizer, it declines too. With {} as well, it lists the device.",
                            sanitizer_option)
        : is_cause ? "Probed under the sanitizer, it declines too, and without it, it lists the device."
                   : format("{} listed no platform in it, and does in a probe. The sanitizer is linked in, so no probe "
                            "could try it.",
                            lost->driver->id)};
    if (is_cured || (!is_cause && !contains(options, sanitizer_option)))
        finding.remedy = {program_advice(traced.facts, "lets a driver map the addresses that the sanitizer reserves",
                                         "ASAN_OPTIONS", trim(format("{}:{}", options, sanitizer_option), ":"))};
    else
        finding.remedy = {{"Build the program without -fsanitize=address."}};
    return finding;
}

std::optional<Finding> judge_settings_file(const TracedRun& traced) {
    if (!traced.known.settings)
        return std::nullopt;
    const SettingsFile& file = *traced.known.settings;
    const auto is_off = [&](std::string_view name) { return traced.program.settings.count(std::string(name)) > 0; };
    Strings names;
    if (is_off(file.main_switch))
        names.emplace_back(file.main_switch);
    for (const auto& item : traced.known.to_choose&& has(traced.program.marks, traced.known.to_choose->mark)
                                ? file.platform_switches
                                : decltype(file.platform_switches)())
        if (is_off(item.first) && any_of(traced.devices, [&](const UsableDevice& d) {
                return d.device->is_gpu() && matches(d.platform->name, item.second);
            }))
            names.emplace_back(item.first);
    if (names.empty() || (traced.run.worked() && !is_off(file.main_switch)))
        return std::nullopt;
    const auto lines = [&](std::string_view value) {
        return mapped(names, [&](const std::string& name) { return format("{}={}", name, value); });
    };
    const bool has_a_gpu = any_of(traced.devices, [](const UsableDevice& d) { return d.device->is_gpu(); });
    Finding finding = traced.finding(Code::ProgramSetting, error_if(has_a_gpu),
                                     format("has {} in its settings", listed(lines(file.off_value))));
    finding.details = {
        is_off(file.main_switch)
            ? "It writes that itself after a failed start, and then leaves OpenCL alone even once the fault is mended."
            : "So it skips that GPU's platform."};
    finding.remedy = {
        {format("While it is closed, change that in {} to:", traced.program.settings_file), {}, lines("TRUE")}};
    return finding;
}

} // namespace icd
