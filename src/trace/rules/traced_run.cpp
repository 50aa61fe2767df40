#include "trace/rules/traced_run.h"

#include "advice/commands.h"
#include "advice/variables.h"
#include "base/ranges.h"
#include "query/drivers.h"
#include "trace/rules/switches.h"
#include "wording/program_phrases.h"

namespace icd {

Finding TracedRun::finding(Code code, Severity severity, const std::string& what) const {
    return {code, severity, {Subject::File, program.path}, format("{} {}", title_of(program), what)};
}

bool TracedRun::asked(const Driver* driver) const {
    return any_of(run.requests,
                  [&](const DeviceRequest& request) { return driver_at(facts, request.driver) == driver; });
}

bool TracedRun::uses_another_back_end() const {
    return !run.failed() &&
           any_of(known.other_back_ends, [&](const std::string& library) { return has(program.marks, library); });
}

std::string TracedRun::clean_record() const {
    const bool was_refused = any_of(run.requests, [](const DeviceRequest& request) { return request.error != 0; });
    return run.failures.empty() && !was_refused ? "No call failed. " : "";
}

std::vector<Advice> TracedRun::steer_to(const UsableDevice& device) const {
    Strings arguments{"isolate", device.driver->id, "--"};
    append(arguments, program_words(facts));
    std::vector<Advice> advice;
    if (is_set_by_launcher(facts, "OCL_ICD_VENDORS"))
        advice.push_back({"First keep the program's launcher from setting OCL_ICD_VENDORS, which would undo this:"});
    advice.push_back({format("shows it only {}", device.platform->name), doctor_command(facts, arguments)});
    append(advice, switch_advice(facts, known.to_choose, device.platform->name));
    return advice;
}

const UsableDevice* best_where(const TracedRun& traced, const std::function<bool(const UsableDevice&)>& test) {
    const UsableDevice* gpu =
        first_where(traced.devices, [&](const UsableDevice& d) { return d.device->is_gpu() && test(d); });
    return gpu ? gpu : first_where(traced.devices, test);
}

Feature fp64() {
    return {"fp64", [](const Device& device) { return device.has_fp64(); }};
}

Feature fp16() {
    return {"fp16", [](const Device& device) { return device.has_extension("cl_khr_fp16"); }};
}

Feature images() {
    return {"images", [](const Device& device) { return device.has_images(); }};
}

Finding describe_lack(const TracedRun& traced, const UsableDevice& lacking, const Feature& feature, Severity severity,
                      const std::string& what) {
    Finding finding = traced.finding(Code::DeviceLacksFeature, severity,
                                     format("{} {}, which {} lacks", what, feature.name, lacking.device->name()));
    if (const Experiment* experiment = find_experiment(lacking.driver->experiments, setting::with_features))
        for (const Platform& platform : experiment->probe.platforms)
            if (any_of(platform.devices,
                       [&](const Device& d) { return d.name() == lacking.device->name() && feature.is_in(d); }))
                for (const auto& [name, value] : experiment->changes)
                    finding.remedy.push_back(program_advice(traced.facts,
                                                            format("probed with that, the device has {}", feature.name),
                                                            name, value.value_or("")));
    if (const UsableDevice* able = best_where(
            traced, [&](const UsableDevice& d) { return d.driver != lacking.driver && feature.is_in(*d.device); }))
        append(finding.remedy, traced.steer_to(*able));
    if (finding.remedy.empty())
        finding.remedy = {{format(
            "No device here has {}. Turn that off in the program, or use another device or driver.", feature.name)}};
    return finding;
}

} // namespace icd
