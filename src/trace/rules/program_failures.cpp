// Rules for a traced program that hung, crashed, or had a call fail.

#include "advice/commands.h"
#include "base/ranges.h"
#include "query/drivers.h"
#include "query/loaders.h"
#include "trace/rules/traced_run.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

/// Compilers differ in all else, but each names what it misses.
std::vector<Feature> features_behind(const OpenClFailure& failure) {
    std::vector<Feature> features;
    if (contains(failure.log, "fp64") || contains(failure.log, "double"))
        features.push_back(fp64());
    if (contains(failure.log, "fp16") || contains(failure.log, "'half'"))
        features.push_back(fp16());
    if (contains(failure.call, "Image") || contains(failure.log, "image"))
        features.push_back(images());
    for (const std::string& option : words(failure.options))
        if (const std::string wanted = replace_all(option, "-cl-std=CL", ""); wanted != option)
            features.push_back({"OpenCL C " + wanted, [wanted](const Device& device) {
                                    return !version_less(device.version("CL_DEVICE_OPENCL_C_VERSION"), wanted) ||
                                           device.version() == wanted;
                                }});
    return features;
}

/// A shell passes its child's signal on as 128 and Linux's number for it.
bool died_of_a_fault(const ProgramRun& run) {
    return !run.own_status && (has(words("SIGSEGV SIGABRT SIGBUS SIGILL SIGFPE"), run.signal) ||
                               has(std::vector{128 + 11, 128 + 6, 128 + 7, 128 + 4, 128 + 8}, run.status));
}

/// What icd-doctor's own kernel did on the devices of this driver, or of any if it is null.
Advice advice_by_own_kernel(const TracedRun& traced, const Driver* driver, const std::string& if_it_ran) {
    std::vector<DeviceTest> tests = traced.facts.tests;
    erase_where(tests,
                [&](const DeviceTest& test) { return driver && test.driver != index_of(traced.facts, *driver); });
    if (const DeviceTest* failed = first_where(tests, [](const DeviceTest& test) { return test.has_failed(); }))
        return {format("{} fails icd-doctor's own kernel too, so mend that first.", failed->device.name())};
    if (const DeviceTest* busy = first_where(tests, [](const DeviceTest& test) { return test.is_busy(); }))
        return {format("Other processes hold {}. Try again when they have ended.", busy->device.name())};
    if (any_of(tests, [](const DeviceTest& test) { return test.has_passed() && !test.task.build_only; }))
        return {"icd-doctor's own kernel runs there, so " + if_it_ran};
    return {"tests the devices, which this run did not", doctor_command(traced.facts, {"scan"})};
}

} // namespace

/// A program that works is mostly waiting for its queue, so only the calls that set things up count.
std::optional<Finding> judge_hang(const TracedRun& traced) {
    if (!traced.run.was_stopped ||
        !any_of(words("clGet clCreateContext clBuild clCompile clLink"),
                [&](const std::string& start) { return starts_with(traced.run.unfinished_call, start); }) ||
        !traced.run.kernels.empty() || traced.scan_found_errors)
        return std::nullopt;
    Finding finding = traced.finding(Code::DriverHangs, Severity::Warning,
                                     format("was still in {} when it was stopped", traced.run.unfinished_call));
    finding.remedy = {
        advice_by_own_kernel(traced, nullptr, "the driver does not hang for every program. Give this one more time.")};
    return finding;
}

std::optional<Finding> judge_crash(const TracedRun& traced) {
    const Driver* faulting = driver_at(traced.facts, traced.run.faulting_module);
    const std::string place =
        traced.run.unfinished_call.empty() ? traced.run.faulting_module : traced.run.unfinished_call;
    // A crash that follows a failed call is that call's story.
    const bool died_between_calls =
        died_of_a_fault(traced.run) && !traced.run.contexts.empty() &&
        !any_of(traced.run.failures, [](const OpenClFailure& f) { return !f.was_survived; });
    if (traced.run.was_stopped || traced.run.is_still_running || (place.empty() && !died_between_calls) ||
        (traced.scan_found_errors && (traced.run.unfinished_call == "clGetPlatformIDs" || faulting)))
        return std::nullopt;
    const DeviceUse* use = traced.run.contexts.empty() ? nullptr : &traced.run.contexts.back();
    const Driver* driver = use ? driver_at(traced.facts, use->driver) : faulting;
    Finding finding = traced.finding(
        Code::ProgramCrashes, Severity::Error,
        format("{} {}{}", traced.run.signal.empty() ? "died" : "was killed by " + traced.run.signal,
               place.empty() ? "between its OpenCL calls" : "in " + place, use ? " on " + use->device : ""));
    finding.details = {"That may be the driver's fault, or a bad argument or kernel of the program's."};
    finding.remedy = {advice_by_own_kernel(traced, driver, "suspect the program first.")};
    if (const UsableDevice* other =
            best_where(traced, [&](const UsableDevice& d) { return driver && d.driver != driver; }))
        append(finding.remedy, traced.steer_to(*other));
    return finding;
}

std::optional<Finding> judge_failed_call(const TracedRun& traced) {
    if (traced.run.failures.empty())
        return std::nullopt;
    std::vector<OpenClFailure> failures = traced.run.failures;
    if (any_of(failures, [](const OpenClFailure& f) { return !f.was_survived; }))
        erase_where(failures, [](const OpenClFailure& f) { return f.was_survived; });
    const OpenClFailure* build = first_where(failures, [](const OpenClFailure& f) { return f.is_build; });
    const OpenClFailure& failure = build ? *build : failures.front();
    // After a failed build, many programs do the work on the processor and end well.
    const Severity severity = traced.worked() || traced.known.only_lists
                                  ? Severity::Note
                                  : error_if(build || traced.run.failed() || traced.run.contexts.empty());
    const Driver* driver = driver_at(traced.facts, failure.driver);
    const UsableDevice* used = first_where(traced.devices, [&](const UsableDevice& d) {
        return d.driver == driver && (failure.device.empty() || d.device->name() == failure.device);
    });
    const std::string place = used ? " on " + used->device->name() : "";
    for (const Feature& feature : used ? features_behind(failure) : std::vector<Feature>())
        if (!feature.is_in(*used->device)) {
            Finding finding = describe_lack(traced, *used, feature, severity, "needs");
            finding.details = {format("{} gave {}.", failure.call, error_name(failure.error))};
            append(finding.details, compilers_words(failure.log));
            return finding;
        }
    Finding finding = traced.finding(Code::ProgramCallFailed, severity,
                                     format("got {} from {}{}", error_name(failure.error), failure.call, place));
    finding.remedy = {advice_by_own_kernel(traced, driver, "report this call to the program's authors.")};
    if (!build)
        return finding;
    const DeviceTest* trial = first_where(traced.facts.tests, [&](const DeviceTest& test) {
        return used && test.driver == index_of(traced.facts, *driver) && is_same_device(test.device, *used->device) &&
               (test.has_passed() || test.has_failed());
    });
    if (trial && trial->has_failed()) // The driver has its own finding.
        return traced.finding(Code::ProgramBuildFailed, Severity::Note, "could not build its kernel either");
    finding = traced.finding(Code::ProgramBuildFailed, severity, format("has a kernel that does not build{}", place));
    finding.details = {
        format("{} gave {}{}.{}", failure.call, error_name(failure.error),
               failure.options.empty() ? "" : " with the options " + trim(failure.options).substr(0, 200),
               trial ? " icd-doctor's own kernel builds there, so the compiler is sound." : "")};
    append(finding.details, compilers_words(failure.log));
    finding.further_evidence = words(failure.log, "\r\n");
    finding.remedy = {
        {"Show this log to the program's authors: the kernel may be written for another vendor's compiler."}};
    if (const UsableDevice* other = best_where(traced, [&](const UsableDevice& d) { return d.driver != driver; }))
        append(finding.remedy, traced.steer_to(*other));
    return finding;
}

} // namespace icd
