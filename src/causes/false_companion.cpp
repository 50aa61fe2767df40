// A library that the driver opens by name, whose file holds some other library. It loads, so no call fails.
#include "advice/packages.h"
#include "base/paths.h"
#include "causes/cause.h"
#include "causes/findings.h"

namespace icd {
namespace {

Strings false_companions_of(const Facts& /*facts*/, const Loss& loss) {
    return loss.driver ? loss.driver->needs.false_companions : Strings();
}

std::optional<Finding> explain_false_companion(const Facts& facts, const Loss& loss) {
    const Strings paths = false_companions_of(facts, loss);
    if (paths.empty() || !is_felt(facts, loss))
        return std::nullopt;
    Finding finding =
        finding_for(facts, loss, Code::DependencyMissing,
                    format("{}, and its {} is some other library", describe(loss), file_name(paths.front())));
    finding.details = what_was_seen(loss);
    finding.details.emplace_back(format("The driver needs it, and {} has another library's SONAME.", paths.front()));
    finding.remedy = restore_advice(facts, paths.front(), true);
    return finding;
}

} // namespace

Cause false_companion_cause() {
    return {.explains = probed_symptoms, .explain = explain_false_companion, .files = false_companions_of};
}

} // namespace icd
