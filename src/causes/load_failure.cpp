#include "causes/load_failure.h"

#include "advice/packages.h"
#include "advice/system.h"
#include "advice/variables.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/evidence_phrases.h"
#include "causes/findings.h"
#include "causes/loss.h"
#include "knowledge/distributions.h"
#include "wording/phrases.h"

namespace icd {
namespace {

constexpr size_t most_chains = 12;

std::vector<std::pair<std::string, Lack>> needs_of(const Driver& driver) {
    return mapped(driver.needs.missing, [](const MissingDependency& m) { return std::pair(m.chain.back(), m.lack); });
}

/// Drivers that lack the same libraries share one finding.
std::vector<const Driver*> drivers_that_fail_alike(const Facts& facts, const Loss& loss) {
    const Driver& driver = *loss.driver;
    std::vector<const Driver*> alike;
    for (const Driver& other : facts.drivers) {
        const bool lacks_the_same = loss.symptom == Symptom::LacksLibrary &&
                                    other.probe.ending == driver.probe.ending && needs_of(other) == needs_of(driver);
        if (&other == &driver ||
            (lacks_the_same && severity_by_registration(facts, other) == severity_by_registration(facts, driver)))
            alike.push_back(&other);
    }
    return alike;
}

std::optional<Finding> explain_load_failure(const Facts& facts, const Loss& loss) {
    const std::vector<const Driver*> alike = drivers_that_fail_alike(facts, loss);
    const Driver& driver = *alike.front();
    Finding finding = describe_missing(facts, ids_phrase(alike), driver, driver.needs.missing);
    finding.severity = severity_by_registration(facts, driver);
    if (driver.probe.died() && finding.severity == Severity::Error)
        finding.details.emplace_back("Loading it kills every OpenCL program.");
    if (loss.symptom == Symptom::LacksLibrary)
        return finding;
    finding.details = {evidence(driver.path()), "The system says:", evidence(driver.probe.load_error)};
    Strings strays = driver.needs.local_copies;
    erase_where(strays, [&](const std::string& file) { return facts.owners.count(file) > 0; });
    if (!strays.empty() && find_distribution(facts.host.distribution))
        finding.remedy.insert(finding.remedy.begin(),
                              {format("It gets {}, which no package owns, ahead of the system's own. Move that away "
                                      "and run ldconfig. If that does not help:",
                                      listed(strays))});
    else if (!driver.needs.local_copies.empty())
        finding.details.emplace_back(
            format("It gets {} ahead of the system's own.", listed(driver.needs.local_copies)));

    return finding;
}

} // namespace

Finding describe_missing(const Facts& facts, const std::string& name, const Subject& subject,
                         const std::vector<MissingDependency>& missing) {
    Finding finding{Code::DependencyMissing, Severity::Error, subject, format("{} cannot be loaded", name)};
    Strings absent;
    for (size_t i = 0; i < std::min(missing.size(), most_chains); ++i) {
        const MissingDependency& need = missing[i];
        finding.details.push_back(evidence(describe(need)));
        if (need.lack.of == Lack::File)
            absent.push_back(need.chain.back());
    }
    if (missing.size() > most_chains)
        finding.details.push_back(evidence(format("and {} more", missing.size() - most_chains)));
    if (!missing.empty())
        finding.summary +=
            absent.empty() ? format(": {} lacks {}", missing.front().chain.back(), describe(missing.front().lack))
                           : format(": {} {} missing",
                                    absent.size() > 3 ? counted(absent.size(), "library", "libraries") : listed(absent),
                                    absent.size() == 1 ? "is" : "are");
    if (const MissingDependency* need =
            first_where(missing, [](const MissingDependency& m) { return m.lack.of == Lack::File; }))
        finding.details.emplace_back(format("Sought in {}.", listed(need->sought)));

    if (const MissingDependency* need =
            first_where(missing, [](const MissingDependency& m) { return !m.shadowed.empty(); })) {
        const bool is_brought = facts.program && has(facts.process.libraries, need->found);
        finding.details.emplace_back(format("{} puts {} ahead of {}, which would do.",
                                            is_brought ? "The program" : "LD_LIBRARY_PATH", need->found,
                                            need->shadowed));
        finding.remedy = {is_brought ? program_advice(facts, "gives it that copy", "LD_PRELOAD", need->shadowed)
                                     : library_path_advice(facts, parent_of(need->found))};
    } else if (!absent.empty()) {
        finding.remedy = restore_advice(facts, absent.front(), false);
        if (!finding.remedy.empty() && !finding.remedy.front().cure)
            finding.remedy.push_back(
                {format("If you have that file, {}.", facts.host.windows
                                                          ? "put its folder on PATH"
                                                          : "name its folder in /etc/ld.so.conf.d and run ldconfig")});
    } else if (!missing.empty() && missing.front().lack.of == Lack::Permission) {
        finding.remedy = opening_advice(facts, missing.front().found);
    } else if (!missing.empty() && missing.front().lack.of == Lack::Content) {
        finding.remedy = restore_advice(facts, missing.front().found, true);
    } else {
        finding.remedy = {{"Reinstall it, in a build made for this system."}};
    }
    return finding;
}

Cause load_failure_cause() {
    return {{Symptom::LacksLibrary, Symptom::WontLoad},
            explain_load_failure,
            nullptr,
            [](const Facts& /*facts*/, const Loss& loss) { return loss.driver->needs.local_copies; }};
}

} // namespace icd
