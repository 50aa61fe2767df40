// A driver that was stopped before it could compile with a user's file and root's rights.
#include "causes/cause.h"
#include "causes/findings.h"
#include "causes/loss.h"

namespace icd {
namespace {

std::optional<Finding> explain_untrusted_part(const Facts& facts, const Loss& loss) {
    if (!loss.failure().refusal)
        return std::nullopt;
    Finding finding = finding_for(facts, loss, Code::DriverUntrusted,
                                  format("{} was not tested with root's rights", loss.test->device.name()));
    finding.severity = error_if(!loss.test->task.tiny);
    finding.details = what_was_seen(loss);
    finding.remedy = {{"Run icd-doctor as an ordinary user, or take away that access."}};
    return finding;
}

} // namespace

Cause untrusted_part_cause() {
    return {{Symptom::CannotCompute}, explain_untrusted_part};
}

} // namespace icd
