// What a security label, a seccomp filter or a control group refuses a driver.

#include "advice/confinement.h"
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/evidence.h"
#include "causes/evidence_advice.h"
#include "causes/evidence_phrases.h"
#include "causes/findings.h"

namespace icd {
namespace {

std::vector<Trial> unconfined_trial(const Facts& facts, const Loss& loss) {
    if (facts.process.security_label.empty() || !is_felt(facts, loss))
        return {};
    return {{.purpose = "Unconfined", .without_label = true}};
}

template <class Test>
const FailedSystemCall* last_call_where(const Loss& loss, Test test) {
    if (!loss.recording())
        return nullptr;
    const std::vector<FailedSystemCall>& calls = loss.recording()->calls;
    const auto found = std::find_if(calls.rbegin(), calls.rend(), test);
    return found == calls.rend() ? nullptr : &*found;
}

std::optional<Finding> explain_security_label(const Facts& facts, const Loss& loss) {
    const Experiment* cure = cure_by(loss, "Unconfined");
    if (!cure)
        return std::nullopt;
    const std::string& label = facts.process.security_label;
    const FailedSystemCall* refused = last_call_where(
        loss, [](const FailedSystemCall& call) { return call.error == FailedSystemCall::Denied && !is_noise(call); });
    Finding finding = proven_finding(facts, loss, Code::DevicePermission, "of " + label_phrase(label, true));
    finding.details = refused ? Details{evidence(describe(*refused))} : what_was_seen(loss);
    append(finding.details, proof_by(loss, *cure, "without it"));
    finding.remedy = label_advice(facts, label, true,
                                  refused                             ? refused->path
                                  : loss.symptom == Symptom::WontLoad ? loss.driver->real_path
                                                                      : "");
    return finding;
}

std::optional<Finding> explain_refused_call(const Facts& facts, const Loss& loss) {
    const uint64_t most_tasks = facts.hardware.confinement.most_tasks.value_or(UINT64_MAX);
    const FailedSystemCall* call = last_call_where(loss, [&](const FailedSystemCall& c) {
        const bool is_fatal = loss.failure().died() || loss.test;
        return c.error == FailedSystemCall::KilledByFilter ||
               (c.error == FailedSystemCall::NoWritableCode && is_fatal) ||
               (resource_of(c) == Resource::Processes &&
                most_tasks < facts.process.limits.processes.value_or(UINT64_MAX) && most_tasks < 1024);
    });
    if (!call || !loss.recording())
        return std::nullopt;
    const Code code = loss.test               ? Code::KernelFailed
                      : loss.failure().died() ? code_for_death(loss.failure())
                                              : Code::DriverDeclines;
    Finding finding = call->error == FailedSystemCall::KilledByFilter
                          ? proven_finding(facts, loss, code, "a seccomp filter forbids " + call->call)
                      : call->error == FailedSystemCall::NoWritableCode
                          ? finding_for(facts, loss, code,
                                        describe(loss) + ", after it was refused memory for the code that it compiles")
                          : finding_for(facts, loss, Code::LimitTooLow,
                                        format("{}, after it was refused a thread; its control group allows {}",
                                               describe(loss), counted(most_tasks, "task")));
    finding.details = what_was_seen(loss);
    finding.details.push_back(evidence(describe(*call)));
    finding.remedy = resource_of(*call) ? std::vector{loosening_advice(facts, "TasksMax=infinity", &Sandbox::more_tasks,
                                                                       "Raise pids.max where that group is made.")}
                                        : remedy_for(facts, *loss.recording(), Suspect{call});
    finding.further_evidence = everything_in(*loss.recording());
    return finding;
}

} // namespace

Cause security_label_cause() {
    return {.explains = probed_symptoms,
            .explain = explain_security_label,
            .trials = unconfined_trial,
            .reads_a_recording = true};
}

Cause refused_call_cause() {
    return {.explains = probed_symptoms, .explain = explain_refused_call, .reads_a_recording = true};
}

} // namespace icd
