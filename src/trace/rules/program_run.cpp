// Rules for what a traced program did with the platforms and devices that it got. The first that fits is the finding.

#include "advice/commands.h"
#include "advice/entries.h"
#include "base/ranges.h"
#include "causes/evidence_phrases.h"
#include "causes/suspects.h"
#include "knowledge/programs.h"
#include "query/drivers.h"
#include "query/loaders.h"
#include "trace/rules/rules.h"
#include "trace/rules/switches.h"
#include "trace/rules/traced_run.h"
#include "wording/probe_phrases.h"
#include "wording/program_phrases.h"

#include <CL/cl.h>

namespace icd {
namespace {

bool is_of_type(const Device& device, uint64_t type) {
    return (type & CL_DEVICE_TYPE_DEFAULT) != 0 || (device.number("CL_DEVICE_TYPE") & type) != 0;
}

std::optional<Finding> judge_empty_platform(const TracedRun& traced) {
    if (!traced.run.ended_after_request || traced.run.requests.empty() || traced.run.requests.back().count != 0)
        return std::nullopt;
    const DeviceRequest& last = traced.run.requests.back();
    const Driver* empty = driver_at(traced.facts, last.driver);
    const UsableDevice* fitting =
        best_where(traced, [&](const UsableDevice& d) { return is_of_type(*d.device, last.type); });
    // ocl-icd puts empty platforms last, so every program that gives up after listing them all ends there.

    const bool passed_one =
        any_of(traced.run.requests, [&](const DeviceRequest& r) { return r.count == 0 && r.driver != last.driver; });
    if (traced.known.passes_empty_platforms || passed_one || !fitting || !empty || empty->probe.works() ||
        (traced.asked(fitting->driver) && !traced.run.failed()))
        return std::nullopt;
    Finding finding = traced.finding(Code::WrongPlatform, Severity::Error,
                                     format("stops at {}, a platform without a device", last.platform));
    finding.details = {format(
        "The last thing that it did was to ask {} for {}, and that gave {}. Many programs take that for a fatal error.",
        empty->id, type_phrase(last.type), error_name(last.error))};
    if (traced.run.contexts.empty() && traced.asked(fitting->driver))
        finding.details.emplace_back(format(
            "If the command below fails too, it turned {} down for a reason of its own.", fitting->device->name()));
    finding.remedy = traced.steer_to(*fitting);
    finding.remedy.push_back(disable_advice(traced.facts, *empty));
    return finding;
}

std::optional<Finding> judge_first_platform(const TracedRun& traced) {
    if (traced.run.requests.empty() || traced.known.only_lists)
        return std::nullopt;
    const uint64_t type = traced.run.requests.front().type;
    const bool has_a_gpu =
        any_of(traced.devices, [&](const UsableDevice& d) { return d.device->is_gpu() && traced.asked(d.driver); });
    const UsableDevice* missed = best_where(traced, [&](const UsableDevice& d) {
        return !traced.asked(d.driver) && is_of_type(*d.device, type) &&
               (traced.run.contexts.empty() || (d.device->is_gpu() && !has_a_gpu));
    });
    if (!missed)
        return std::nullopt;
    Finding finding = traced.finding(
        Code::WrongPlatform, error_if(traced.run.contexts.empty()),
        format("looks only at {}, and so misses {}", traced.run.requests.front().platform, missed->device->name()));
    finding.details = {
        format("It asked that platform for {}, and never asked {}. Loaders differ in which platform they put first.",
               type_phrase(type), missed->platform->name)};
    if (!traced.run.calls_without_platform.empty())
        finding.details.front() =
            format("It gave {} no platform, so the loader chose its first, and {} was never asked.",
                   traced.run.calls_without_platform.front(), missed->platform->name);
    finding.remedy = traced.steer_to(*missed);
    return finding;
}

std::optional<Finding> judge_device_type(const TracedRun& traced) {
    // A program that fails at its request may have listed all devices first.
    const bool ignores_listing = traced.run.ended_after_request && traced.run.failed();
    uint64_t types = 0;
    for (const DeviceRequest& request : traced.run.requests)
        if (!ignores_listing || request.type != CL_DEVICE_TYPE_ALL || &request == &traced.run.requests.back())
            types |= request.type;
    if (types == 0 || traced.devices.empty() || !traced.run.contexts.empty() ||
        any_of(traced.devices, [&](const UsableDevice& d) { return is_of_type(*d.device, types); }))
        return std::nullopt;
    const Device& offered = *traced.devices.front().device;
    Finding finding = traced.finding(Code::DeviceTypeMissing, Severity::Error,
                                     format("asks only for {}, and there is none", type_phrase(types)));
    finding.details = {format("What there is, {}, is {}.", offered.name(),
                              type_phrase(offered.number("CL_DEVICE_TYPE") & ~uint64_t{CL_DEVICE_TYPE_DEFAULT}))};
    finding.remedy =
        offered.is_cpu() ? switch_advice(traced.facts, traced.known.to_take_a_cpu, "") : std::vector<Advice>();
    if (finding.remedy.empty())
        finding.remedy = {{"See whether the program has a setting for the type of device."}};
    if (offered.is_cpu())
        finding.remedy.push_back({traced.facts.hardware.gpus.empty()
                                      ? "This machine shows no GPU."
                                      : "Or give the GPU a working driver, as the other findings say."});
    return finding;
}

std::optional<Finding> judge_unused_device(const TracedRun& traced) {
    const UsableDevice* seen = best_where(traced, [&](const UsableDevice& d) { return traced.asked(d.driver); });
    if (!seen || !traced.run.contexts.empty() || traced.known.only_lists || traced.run.was_stopped ||
        traced.run.is_still_running || (traced.uses_another_back_end() && seen->device->is_gpu()))
        return std::nullopt;
    const Severity severity = error_if(traced.run.failed());
    const bool asked_fp64 = has(traced.run.properties, uint64_t{CL_DEVICE_DOUBLE_FP_CONFIG}) ||
                            has(traced.run.properties, uint64_t{CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE});
    if (asked_fp64 && !seen->device->has_fp64())
        return describe_lack(traced, *seen, fp64(), severity, "left after asking about");
    if (has(traced.run.properties, uint64_t{CL_DEVICE_IMAGE_SUPPORT}) && !seen->device->has_images())
        return describe_lack(traced, *seen, images(), severity, "left after asking about");
    if (has(traced.run.properties, uint64_t{CL_DEVICE_EXTENSIONS}) && !seen->device->has_fp64())
        return describe_lack(traced, *seen, fp64(), severity, "gave up after reading the extensions, and may need");
    Finding finding =
        traced.finding(Code::DeviceNotUsed, severity, format("saw {}, and chose not to use it", seen->device->name()));
    const bool shuns_cpus = seen->device->is_cpu() && traced.known.to_take_a_cpu;
    const bool may_be_too_old = !shuns_cpus && has(traced.run.properties, uint64_t{CL_DEVICE_VERSION}) &&
                                version_less(seen->device->version(), "3.0");
    finding.details = {format("{}It is {} with OpenCL {}.{}", traced.clean_record(),
                              type_phrase(seen->device->number("CL_DEVICE_TYPE") & ~uint64_t{CL_DEVICE_TYPE_DEFAULT}),
                              seen->device->version(),
                              may_be_too_old ? " The program read that version, and may need a later one." : "")};
    finding.remedy = switch_advice(traced.facts, shuns_cpus ? traced.known.to_take_a_cpu : traced.known.to_choose,
                                   seen->platform->name);
    if (finding.remedy.empty())
        finding.remedy = {{"Look in the program's own settings and log. If it only lists devices, all is well."}};
    return finding;
}

/// The last word on a program that failed though no call did.
std::optional<Finding> judge_giving_up(const TracedRun& traced) {
    const bool chose_none = traced.run.requests.empty() && traced.run.contexts.empty();
    if (!traced.run.sees_calls || !traced.run.failed() || !traced.run.kernels.empty() || traced.devices.empty() ||
        traced.scan_found_errors || (!chose_none && traced.run.contexts.empty()))
        return std::nullopt;
    Finding finding = traced.finding(
        Code::DeviceNotUsed, error_if(chose_none),
        chose_none ? "saw the platforms, and asked none of them for a device"
                   : format("opened {}, and gave up before its first kernel", traced.run.contexts.back().device));
    finding.details = {traced.clean_record() + (chose_none ? "It may look for a platform by a name that none here has:"
                                                           : "The reason seems to be the program's own.")};
    for (const UsableDevice& device : chose_none ? traced.devices : std::vector<UsableDevice>())
        if (!any_of(finding.details, [&](const Detail& d) { return d.text == device.platform->name; }))
            finding.details.push_back(evidence(device.platform->name));
    if (chose_none)
        finding.remedy = switch_advice(traced.facts, traced.known.to_choose,
                                       best_where(traced, [](const UsableDevice&) { return true; })->platform->name);
    if (finding.remedy.empty())
        finding.remedy = {{"Look in the program's own settings and log."}};
    return finding;
}

/// The probes got what the program did not, so the difference lies in something that they do not share with it.
std::optional<Finding> judge_lost_driver(const TracedRun& traced) {
    const UsableDevice* lost = best_where(traced, [&](const UsableDevice& d) {
        const bool declined =
            traced.asked(d.driver) && !any_of(traced.run.requests, [&](const DeviceRequest& r) {
                return driver_at(traced.facts, r.driver) == d.driver && (r.count > 0 || !is_of_type(*d.device, r.type));
            });
        return declined || has(traced.run.declined_drivers, d.driver->real_path) ||
               !has(traced.run.loaded_drivers, d.driver->real_path);
    });
    if (!lost || (!traced.run.sees_calls && traced.run.loaded_drivers.empty() && !traced.run.failed()))
        return std::nullopt;
    Finding finding = traced.finding(
        Code::LoaderMissesDriver, error_if(traced.run.kernels.empty()),
        format("did not get {}, though a probe with its variables and limits does", lost->device->name()));
    finding.details = {has(traced.run.loaded_drivers, lost->driver->real_path)
                           ? format("{} loaded in it, and listed no device.", lost->driver->id)
                           : format("{} did not load in it.", lost->driver->id)};
    for (size_t i = 0; i < std::min<size_t>(traced.run.failed_loads.size(), 3); ++i)
        finding.details.push_back(evidence(describe(Suspect{nullptr, &traced.run.failed_loads[i]})));
    finding.remedy = traced.facts.host.windows
                         ? traced.steer_to(*lost)
                         : std::vector<Advice>{{"while it runs; this also takes on its sandbox",
                                                doctor_command(traced.facts, {"scan", "--pid", "PID"})}};
    return finding;
}

} // namespace

Verdict judge_program_run(const Facts& facts, const Findings& so_far) {
    Verdict verdict;
    if (!facts.program || !facts.program->run || facts.program->loader.empty() ||
        !facts.program->loader_failures.empty() || !facts.program->missing.empty())
        return verdict;
    const ProgramRun& run = *facts.program->run;
    std::vector<UsableDevice> devices = usable_devices(facts);
    if (run.lost_its_entries)
        erase_where(devices, [&](const UsableDevice& d) { return !has(run.loaded_drivers, d.driver->real_path); });
    const TracedRun traced{facts,   *facts.program,
                           run,     known_program(facts.program->known_as),
                           devices, count_of(so_far, Severity::Error) > 0};
    if (any_of(so_far, [](const Finding& finding) { return finding.code == Code::WrongDll; }) && run.contexts.empty())
        return verdict;
    const std::optional<Finding> by_settings = judge_settings_file(traced);
    if (by_settings)
        verdict.add(*by_settings);
    if (by_settings && by_settings->severity == Severity::Error)
        return verdict;
    for (const auto judge :
         {judge_watching, judge_fork, judge_hang, judge_crash, judge_sanitizer, judge_failed_call, judge_lost_driver,
          judge_empty_platform, judge_first_platform, judge_device_type, judge_unused_device, judge_giving_up})
        if (const auto finding = judge(traced)) {
            verdict.add(*finding);
            if (finding->severity != Severity::Note && judge != judge_watching)
                break;
        }

    return verdict;
}

} // namespace icd
