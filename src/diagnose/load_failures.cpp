#include "diagnose/load_failures.h"

#include "advice/variables.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "causes/evidence_advice.h"
#include "causes/evidence_phrases.h"
#include "knowledge/vendors.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

constexpr size_t most_chains = 12;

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
        finding.remedy = {is_brought
                              ? program_advice(facts, "gives it the system's copy; moving its own aside does the same",
                                               "LD_PRELOAD", need->shadowed)
                              : library_path_advice(facts, parent_of(need->found))};
    } else if (!absent.empty() && facts.owners.count(absent.front()) > 0) {
        finding.remedy = restore_advice(facts, absent.front(), false);
    } else if (!absent.empty()) {
        finding.remedy = {{format("Install the package that holds {}. If you have that file, {}.", absent.front(),
                                  facts.host.windows ? "put its folder on PATH"
                                                     : "name its folder in /etc/ld.so.conf.d and run ldconfig")}};
    } else if (!missing.empty() && missing.front().lack.of == Lack::Permission) {
        finding.remedy = opening_advice(facts, missing.front().found);
    } else if (!missing.empty() && missing.front().lack.of == Lack::Content) {
        finding.remedy = restore_advice(facts, missing.front().found, true);
    } else {
        finding.remedy = {{"Reinstall it, in a build made for this system."}};
    }
    return finding;
}

std::vector<std::pair<std::string, Lack>> needs_of(const Driver& driver) {
    return mapped(driver.needs.missing, [](const MissingDependency& m) { return std::pair(m.chain.back(), m.lack); });
}

} // namespace

bool cannot_be_loaded(const Driver& driver) {
    const Probe::Ending ending = driver.probe.ending;
    // The dynamic linker maps a truncated library, and dies on touching it.
    const bool truncated =
        any_of(driver.needs.missing, [](const MissingDependency& m) { return m.lack.of == Lack::Content; });
    return ending == Probe::LoadFailed || (ending == Probe::NotRun && !driver.needs.missing.empty()) ||
           (ending == Probe::Crashed && truncated);
}

void judge_load_failure(const Facts& facts, Verdict& verdict, const Driver& driver) {
    const Severity severity = severity_by_registration(facts, driver);
    std::vector<const Driver*> alike;
    for (const Driver& other : facts.drivers)
        if (&other == &driver ||
            (!driver.needs.missing.empty() && cannot_be_loaded(other) && needs_of(other) == needs_of(driver) &&
             severity_by_registration(facts, other) == severity))
            alike.push_back(&other);
    if (alike.front() != &driver)
        return;
    Finding finding = describe_missing(facts, ids_phrase(alike), driver, driver.needs.missing);
    finding.severity = severity;
    if (driver.probe.died() && severity == Severity::Error)
        finding.details.emplace_back("Loading it kills every OpenCL program.");
    if (driver.needs.missing.empty())
        finding.details = {evidence(driver.path()), "The system says:", evidence(driver.probe.load_error)};
    if (driver.needs.missing.empty() && !driver.needs.local_copies.empty())
        finding.remedy.insert(
            finding.remedy.begin(),
            {format("It gets {} ahead of the system's own. Move that away and run ldconfig. If that does not help:",
                    listed(driver.needs.local_copies))});
    verdict.add(finding);
}

void judge_processor_module(const Facts& facts, Verdict& verdict, const Driver& driver) {
    if (driver.probe.ending != Probe::Finished || driver.probe.works() || driver.needs.missing_companions.empty() ||
        vendor_of(driver).kind != Vendor::Cpu)
        return;
    verdict.explained.insert(&driver);
    const std::string module = join_path(parent_of(driver.real_path), driver.needs.missing_companions.front());
    verdict.add(
        {Code::DependencyMissing,
         severity_by_registration(facts, driver),
         driver,
         format("{} has no device, and cannot find or read {}", driver.id, listed(driver.needs.missing_companions)),
         {format("It opens that itself, from {}.", parent_of(driver.real_path))},
         facts.owners.count(module) > 0
             ? restore_advice(facts, module, false)
             : std::vector<Advice>{{"Reinstall the driver. If it was copied or moved, that folder must go with it."}}});
}

void judge_broken_layers(const Facts& facts, Verdict& verdict) {
    for (const auto& [layer, missing] : facts.broken_layers) {
        Finding finding = describe_missing(facts, "the layer " + file_name(layer), {Subject::Layer, layer}, {missing});
        finding.severity = Severity::Warning; // Loaders go on without it.
        verdict.add(finding);
    }
}

} // namespace icd
