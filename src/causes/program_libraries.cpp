// Libraries that the examined program brings, and that the driver cannot bear.
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/findings.h"
#include "causes/loss.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

std::vector<Trial> trial_alone(const Facts& facts, const Loss& loss) {
    if (facts.process.libraries.empty() || !is_felt(facts, loss))
        return {};
    return {{.purpose = "Alone", .without_program_libraries = true}};
}

std::optional<Finding> explain_program_libraries(const Facts& facts, const Loss& loss) {
    const Experiment* cure = cure_by(loss, "Alone");
    if (!cure)
        return std::nullopt;
    Finding finding = proven_finding(facts, loss, Code::DependencyMissing, "of the libraries that the program brings");
    finding.details = mapped(facts.process.libraries, evidence);
    finding.details.emplace_back(format("Beside them, {}.", how_it_failed(loss)));
    append(finding.details, proof_by(loss, *cure, "without them"));
    append(finding.details, own_words(loss.failure().output));
    finding.remedy = {{"Move the program's own copies aside, so that it takes the system's; or use a build of it that "
                       "was made for this system."}};
    return finding;
}

} // namespace

Cause program_libraries_cause() {
    return {probed_symptoms, explain_program_libraries, trial_alone};
}

} // namespace icd
