// A fault that did not come back when the same probe was run again, and so has no cause that a trial could show.
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/findings.h"
#include "causes/loss.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

std::optional<Finding> explain_passing_fault(const Facts& facts, const Loss& loss) {
    Finding finding = finding_for(facts, loss, Code::DriverIntermittent,
                                  format("{} failed once, and worked when it was tried again",
                                         loss.test ? loss.test->device.name() : loss.driver->id));
    finding.severity = finding.severity == Severity::Note ? Severity::Note : Severity::Warning;
    finding.details = what_was_seen(loss);
    append(finding.details, own_words(loss.failure().output));
    finding.remedy = {{"It may have been busy, or waking up. If programs fail now and then, look in the system's log "
                       "for that moment."}};
    return finding;
}

} // namespace

Cause passing_fault_cause() {
    return {{Symptom::FailedOnce}, explain_passing_fault};
}

} // namespace icd
