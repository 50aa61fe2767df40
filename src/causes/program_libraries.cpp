// Libraries that the examined program brings, and that the driver cannot bear.
#include "advice/variables.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/dll_copies.h"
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

Finding explain_dll_copies(const Facts& facts, const Loss& loss, const Experiment& cure) {
    const Strings& copies = facts.process.libraries;
    Finding finding =
        proven_finding(facts, loss, Code::WrongDll, "of the program's own " + listed(mapped(copies, file_name)));
    for (const DllCopy& copy : facts.dll_copies)
        if (has(copies, copy.path)) {
            append(finding.details, compare_copies(facts, copy));
            finding.remedy.push_back(renaming_advice(facts, copy));
        }
    append(finding.details, proof_by(loss, cure, copies.size() == 1 ? "without that copy" : "without those copies"));
    return finding;
}

std::optional<Finding> explain_program_libraries(const Facts& facts, const Loss& loss) {
    const Experiment* cure = cure_by(loss, "Alone");
    if (!cure)
        return std::nullopt;
    if (facts.host.windows)
        return explain_dll_copies(facts, loss, *cure);
    Finding finding = proven_finding(facts, loss, Code::DependencyMissing, "of the libraries that the program brings");
    finding.details = mapped(facts.process.libraries, evidence);
    finding.details.emplace_back(format("Beside them, {}.", how_it_failed(loss)));
    append(finding.details, proof_by(loss, *cure, "without them"));
    append(finding.details, own_words(loss.failure().output));
    // A process holds one library of each name, and the driver may bring the newer one.
    const std::string& own_runtime = loss.driver ? loss.driver->needs.own_cpp_runtime : "";
    for (const MissingDependency& need : loss.driver ? loss.driver->needs.missing : std::vector<MissingDependency>())
        if (!need.shadowed.empty())
            finding.remedy.push_back(
                program_advice(facts, "gives it the copy that the driver needs", "LD_PRELOAD", need.shadowed));
    if (finding.remedy.empty() && !own_runtime.empty() && !has(facts.process.libraries, own_runtime))
        finding.remedy.push_back(
            program_advice(facts, "gives it the driver's own libstdc++", "LD_PRELOAD", own_runtime));
    finding.remedy.push_back({"Use builds of the program and the driver that were made for the same system."});
    return finding;
}

} // namespace

Cause program_libraries_cause() {
    return {probed_symptoms, explain_program_libraries, trial_alone};
}

} // namespace icd
