// Rules for a traced program that hung, crashed, or had a call fail.

#include "advice/commands.h"
#include "advice/entries.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "carried/watcher/record.h"
#include "knowledge/call_conditions.h"
#include "knowledge/opencl_errors.h"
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
    if (contains(failure.log, "sub_group") || contains(failure.log, "subgroups"))
        features.push_back({"sub-groups", [](const Device& device) {
                                return device.has_extension("cl_khr_subgroups") ||
                                       device.has_extension("cl_intel_subgroups") ||
                                       device.number("CL_DEVICE_MAX_NUM_SUB_GROUPS") > 0;
                            }});
    for (const std::string& option : words(failure.options))
        if (const std::string wanted = replace_all(option, "-cl-std=CL", ""); wanted != option)
            features.push_back({"OpenCL C " + wanted, [wanted](const Device& device) {
                                    return !version_less(device.version("CL_DEVICE_OPENCL_C_VERSION"), wanted) ||
                                           device.version() == wanted;
                                }});
    return features;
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

std::string ending_phrase(const ProgramRun& run) {
    const std::string& signal = run.own_signal.empty() && !run.own_status ? run.signal : run.own_signal;
    return !signal.empty()  ? "was killed by " + signal
           : run.own_status ? format("exited with status {}", *run.own_status)
                            : "died";
}

/// The first that it did not get over.
const OpenClFailure& decisive_failure(const ProgramRun& run) {
    const bool is_any_fatal = any_of(run.failures, [](const OpenClFailure& f) { return !f.was_survived; });
    const auto counts = [&](const OpenClFailure& f) { return !is_any_fatal || !f.was_survived; };
    const OpenClFailure* build =
        first_where(run.failures, [&](const OpenClFailure& f) { return counts(f) && f.is_build; });
    return build ? *build : *first_where(run.failures, counts);
}

Finding describe_breach(const TracedRun& traced, const OpenClFailure& failure, const CallCondition& condition,
                        const Breach& breach, Severity severity) {
    Finding finding =
        traced.finding(failure.is_build ? Code::ProgramBuildFailed : Code::ProgramCallFailed, severity, "");
    finding.summary = starts_with(breach.words, "it ") ? finding.summary + breach.words.substr(3)
                                                       : format("in {}, {}", trim(finding.summary), breach.words);
    finding.details = {format("It got {} from {}{}.", error_name(failure.error), failure.call,
                              failure.device.empty() ? "" : " on " + failure.device),
                       std::string(condition.rule)};
    append(finding.details, compilers_words(failure.log));
    if (failure.was_survived)
        finding.details.emplace_back("It went on after that, so this may not be why it failed.");
    finding.remedy = {{std::string(condition.remedy)}};
    const auto has_enough = [&](const UsableDevice& d) {
        const bool is_enough = breach.needed == 0 ? !d.device->text(breach.limit).empty()
                                                  : d.device->number(breach.limit) >= breach.needed;
        return is_enough && d.driver != driver_at(traced.facts, failure.driver);
    };
    if (const UsableDevice* able = best_where(traced, has_enough))
        append(finding.remedy, traced.steer_to(*able));
    return finding;
}

Finding describe_death_in_start(const TracedRun& traced, const Driver& driver) {
    Finding finding =
        traced.finding(Code::ProgramCrashes, Severity::Error,
                       format("{} while its loader was starting {}", ending_phrase(traced.run), driver.id));
    finding.details = {evidence(driver.path()), format("That driver starts in a probe, so it clashes with something in "
                                                       "this program{}. A loader starts every driver, wanted or not.",
                                                       traced.run.is_sanitized ? ", which has AddressSanitizer" : "")};
    if (const UsableDevice* other = best_where(traced, [&](const UsableDevice& d) { return d.driver != &driver; }))
        finding.remedy = traced.steer_to(*other);
    finding.remedy.push_back(driver.probe.works()
                                 ? Advice{format("Report this to the makers of {}, and of the program.", driver.id)}
                                 : disable_advice(traced.facts, driver));
    return finding;
}

} // namespace

/// A program that works is mostly waiting for its queue, so only the calls that set things up count.
std::optional<Finding> judge_hang(const TracedRun& traced) {
    if (!traced.run.was_stopped ||
        !any_of(words("clGet clCreateContext clBuild clCompile clLink"),
                [&](const std::string& start) { return starts_with(traced.run.unfinished_call, start); }) ||
        !traced.run.kernels.empty() || traced.scan_found_errors || traced.run.died_of_a_fault())
        return std::nullopt;
    Finding finding = traced.finding(Code::DriverHangs, Severity::Warning,
                                     format("was still in {} when it was stopped", traced.run.unfinished_call));
    finding.remedy = {
        advice_by_own_kernel(traced, nullptr, "the driver does not hang for every program. Give this one more time.")};
    return finding;
}

std::optional<Finding> judge_watching(const TracedRun& traced) {
    if (traced.run.unfinished_call != watcher::call_names[static_cast<int>(watcher::Call::OwnQuery)] ||
        !traced.run.died_of_a_fault())
        return std::nullopt;
    Finding finding = traced.finding(Code::NotExamined, Severity::Warning,
                                     ending_phrase(traced.run) + " while icd-doctor was asking its driver a question");
    finding.details = {"So watching may be what stopped it. icd-doctor asks for a device's name, and for the limits "
                       "behind a call that has just failed."};
    finding.remedy = {{"shows how it ends by itself", user_command(traced.facts, program_words(traced.facts))}};
    return finding;
}

std::optional<Finding> judge_fork(const TracedRun& traced) {
    const ProgramRun& run = traced.run;
    const OpenClFailure* failure =
        first_where(run.failures, [](const OpenClFailure& f) { return !broken_condition(f) && !f.is_build; });
    const bool is_stuck =
        !run.unfinished_call.empty() && (run.was_stopped || run.is_still_running || !run.own_signal.empty());
    if (!run.was_forked || run.saw_work_finish || !(failure || is_stuck || run.died_of_a_fault()))
        return std::nullopt;
    const std::string fate = run.died_of_a_fault() ? ending_phrase(run)
                             : failure             ? format("got {} from {}", error_name(failure->error), failure->call)
                                                   : "never came out of " + run.unfinished_call;
    Finding finding =
        traced.finding(Code::ProgramForks, Severity::Error, "forked after OpenCL had started, and the child " + fate);
    finding.details = {"A forked child inherits the driver's state, but neither its threads nor its hold on the GPU. "
                       "Listing the platforms is enough to start a driver."};
    finding.remedy = {{"Spawn the workers as new programs, or fork them before the first OpenCL call."}};
    if (starts_with(file_name(traced.program.path), "python"))
        finding.remedy.push_back({"With multiprocessing, put this first in the main block:",
                                  {},
                                  {"multiprocessing.set_start_method(\"spawn\")"}});
    return finding;
}

std::optional<Finding> judge_crash(const TracedRun& traced) {
    const ProgramRun& run = traced.run;
    const Driver* faulting = driver_at(traced.facts, run.faulting_module);
    const std::string place = run.unfinished_call.empty() ? run.faulting_module : run.unfinished_call;
    // A crash that follows a failed call is that call's story.
    const bool died_between_calls = run.died_of_a_fault() && !run.contexts.empty() &&
                                    !any_of(run.failures, [](const OpenClFailure& f) { return !f.was_survived; });
    const bool was_ended_by_others =
        run.was_stopped || run.is_still_running || has(words("SIGTERM SIGINT SIGPIPE"), run.own_signal);
    if (judge_watching(traced) || (was_ended_by_others && !run.died_of_a_fault()) ||
        (place.empty() && !died_between_calls))
        return std::nullopt;
    const Driver* starting =
        run.contexts.empty() && run.requests.empty() ? driver_at(traced.facts, run.unfinished_driver) : nullptr;
    if (starting && starting->probe.ending == Probe::Finished)
        return describe_death_in_start(traced, *starting);
    if (traced.scan_found_errors && (starting || place == "clGetPlatformIDs" || faulting))
        return std::nullopt;
    const DeviceUse* use = run.contexts.empty() ? nullptr : &run.contexts.back();
    const Driver* driver = use ? driver_at(traced.facts, use->driver) : faulting;
    Finding finding =
        traced.finding(Code::ProgramCrashes, Severity::Error,
                       format("{} {}{}", ending_phrase(run), place.empty() ? "between its OpenCL calls" : "in " + place,
                              use ? " on " + use->device : ""));
    finding.details = {"That may be the driver's fault, or a bad argument or kernel of the program's."};
    finding.remedy = {advice_by_own_kernel(traced, driver, "suspect the program first.")};
    if (const auto& excess = run.local_excess) {
        finding.details = {format("It had given a kernel {} bytes of local memory; this device has {}.",
                                  grouped(excess->bytes), grouped(excess->room))};
        finding.remedy = {{"Lower the program's tile or work-group size."}};
    }
    if (const UsableDevice* other =
            best_where(traced, [&](const UsableDevice& d) { return driver && d.driver != driver; }))
        append(finding.remedy, traced.steer_to(*other));
    return finding;
}

std::optional<Finding> judge_failed_call(const TracedRun& traced) {
    if (traced.run.failures.empty() ||
        (traced.devices.empty() && traced.run.contexts.empty() && traced.scan_found_errors))
        return std::nullopt;
    const OpenClFailure& failure = decisive_failure(traced.run);
    const bool build = failure.is_build;
    // After a failed build, many programs do the work on the processor and end well.
    const Severity severity =
        (traced.run.worked() && (failure.was_survived || !traced.run.command_failed())) || traced.known.only_lists
            ? Severity::Note
        : failure.was_survived && !traced.run.kernels.empty()
            ? Severity::Warning
            : error_if(build || traced.run.failed() || traced.run.command_failed() || traced.run.contexts.empty());
    if (const auto broken = broken_condition(failure))
        return describe_breach(traced, failure, *broken->first, broken->second, severity);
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
    if (const OpenClError* known = find_opencl_error(failure.error))
        finding.details = {format("{} The usual causes: {}", known->meaning, known->causes)};
    finding.remedy = {advice_by_own_kernel(traced, driver, "report this call to the program's authors.")};

    if (!build)
        return finding;
    // A device that failed our kernel is not among the usable ones, so it is known only by its name.
    const DeviceTest* trial = first_where(traced.facts.tests, [&](const DeviceTest& test) {
        return driver && test.driver == index_of(traced.facts, *driver) &&
               (used ? is_same_device(test.device, *used->device)
                     : failure.device.empty() || test.device.name() == failure.device) &&
               (test.has_passed() || (test.has_failed() && test.failed_step().kind == Step::Building));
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
