// A GPU that takes a kernel and never finishes it, or that the kernel module then resets.
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/evidence.h"
#include "causes/findings.h"
#include "causes/gpu_advice.h"
#include "causes/loss.h"

namespace icd {
namespace {

/// Intel's runtime gives this status to the events of a GPU that has hung.
constexpr int intel_gpu_hang = -777;

const std::string* reset_in_log(const Loss& loss) {
    static const Strings marks = words("*hang* *reset* *timeout* *timed?out* *xid*");
    if (!loss.recording())
        return nullptr;
    return first_where(loss.recording()->kernel_log, [](const std::string& line) {
        return any_of(marks, [&](const std::string& mark) { return matches(line, replace_all(mark, "?", " ")); });
    });
}

std::optional<Finding> explain_device_hang(const Facts& facts, const Loss& loss) {
    const DeviceTest& test = *loss.test;
    const std::optional<KernelFault>& fault = test.probe.measurement.fault;
    const bool never_ended = test.probe.ending == Probe::TimedOut;
    const std::string* logged = reset_in_log(loss);
    const bool was_reset =
        fault && fault->kind == KernelFault::CallFailed && (fault->error == intel_gpu_hang || logged);
    const Step::Kind step = test.failed_step().kind;
    const bool has_launched =
        step == Step::FirstLaunch || step == Step::Allocating || step == Step::Running || step == Step::Checking;
    if (!has_launched || !(never_ended || was_reset))
        return std::nullopt;
    Finding finding =
        finding_for(facts, loss, Code::DeviceHangs,
                    format("{} {}", test.device.name(),
                           never_ended ? "hangs when it runs a kernel" : "hung in a kernel, and was reset"));
    finding.details = what_was_seen(loss);
    if (logged)
        append(finding.details, {"The kernel's log says:", evidence(*logged)});
    if (loss.recording())
        finding.further_evidence = everything_in(*loss.recording());
    if (loss.driver)
        finding.remedy = {newer_release_advice(facts, *loss.driver)};
    append(finding.remedy, other_driver_advice(facts, loss));
    if (never_ended || finding.remedy.empty())
        finding.remedy.push_back({"If the device is only slow or heavily loaded, allow more time with --timeout."});
    return finding;
}

} // namespace

Cause device_hang_cause() {
    return {.explains = {Symptom::CannotCompute}, .explain = explain_device_hang, .reads_a_recording = true};
}

} // namespace icd
