// The last word on a device that is listed, and fails to build or run a kernel.
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/evidence.h"
#include "causes/findings.h"
#include "causes/gpu_advice.h"
#include "causes/loss.h"

namespace icd {
namespace {

Advice advice_for_missing_parts(const Facts& facts) {
    return {facts.hardware.sandbox.empty() ? "Install the rest of this driver's packages."
                                           : "Install the rest of this driver's packages, or update the container "
                                             "runtime that passes them in from the host."};
}

Advice last_resort_for(const DeviceTest& test) {
    if (test.probe.measurement.has_wrong_data())
        return {
            "Do not trust this device. Update its driver; if that does not help, suspect its memory or an overclock."};
    if (test.probe.ending == Probe::TimedOut)
        return {"If the driver is only slow, allow more time with --timeout. Otherwise, update it."};
    if (const auto& fault = test.probe.measurement.fault; fault && contains(fault->build_log, "unknown target CPU"))
        return {"Use a build of this driver with a newer LLVM: this one does not know the processor."};
    const bool needs_much_memory = !test.task.tiny && !test.failed_step().may_compile();
    return {needs_much_memory
                ? "Update or reinstall the driver. If the device is short of memory, try a smaller --size."
                : "Update or reinstall the driver."};
}

std::optional<Finding> explain_kernel_failure(const Facts& facts, const Loss& loss) {
    const DeviceTest& test = *loss.test;
    const Strings parts =
        loss.driver && test.failed_step().may_compile() ? missing_parts(*loss.driver, test.probe) : Strings();
    Finding finding = finding_for(
        facts, loss, test.probe.measurement.has_wrong_data() ? Code::WrongResults : Code::KernelFailed, describe(loss));
    finding.details = what_was_seen(loss);
    if (test.passed_on_retry)
        finding.details.emplace_back("The same test passed when it was run again, so the fault comes and goes.");
    finding.remedy = {last_resort_for(test)};
    if (!parts.empty()) {
        finding.code = test.task.tiny ? Code::DependencyMissing : finding.code;
        finding.details.emplace_back(format("Its compiler needs {}, which is missing or damaged.", listed(parts)));
        finding.remedy = {advice_for_missing_parts(facts)};
    }
    if (add_evidence(facts, test.probe, finding) != Lead::Firm && parts.empty())
        append(finding.remedy, other_driver_advice(facts, loss));
    return finding;
}

} // namespace

Cause kernel_failure_cause() {
    return {.explains = {Symptom::CannotCompute}, .explain = explain_kernel_failure, .reads_a_recording = true};
}

} // namespace icd
