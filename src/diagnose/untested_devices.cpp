// Rules for what `verify` was asked to test, and could not.
#include "advice/commands.h"
#include "base/ranges.h"
#include "diagnose/diagnose.h"
#include "knowledge/vendors.h"
#include "query/loaders.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

Finding describe_deviceless(const Facts& facts, const Driver& driver) {
    const Probe& probe = driver.probe;
    Finding finding{
        Code::NoUsableDevice,
        Severity::Error,
        driver,
        format("{} has no device to test", driver.id),
        {format("The reason: {}.", probe.died()                      ? "it " + describe_death(probe)
                                   : probe.ending == Probe::Finished ? how_it_declined(probe)
                                                                     : why_unanswered(probe, driver.library))},
        {{"for the whole picture", doctor_command(facts, {"scan"})}}};
    append(finding.details, probe.died() ? Details() : own_words(probe.output));
    if (const std::string chooser(vendor_of(driver).mesa_variable);
        !chooser.empty() && !facts.process.variable(chooser))
        finding.details.emplace_back(format("It offers only the devices that {} names, and that is not set.", chooser));
    return finding;
}

/// In scan's words.
Findings explain_gaps(const Facts& facts, const Verification& verification) {
    Findings findings = diagnose(facts).findings;
    erase_where(findings, [&](const Finding& finding) {
        const bool concerns_one =
            any_of(verification.deviceless, [&](size_t i) { return finding.subject == facts.drivers[i]; });
        const bool matters =
            finding.severity == Severity::Error || (finding.severity == Severity::Warning && concerns_one);
        return !matters || (finding.code == Code::NoUsableDevice && !verification.deviceless.empty());
    });
    for (const size_t index : verification.deviceless)
        findings.push_back(describe_deviceless(facts, facts.drivers[index]));
    if (findings.empty())
        findings.push_back({Code::NoUsableDevice,
                            Severity::Error,
                            {},
                            "no device could be tested",
                            {},
                            {{"says why", doctor_command(facts, {"scan"})}}});
    return findings;
}

} // namespace

bool has_gaps(const Facts& facts, const Verification& verification) {
    return verification.tests.empty() || !verification.deviceless.empty() ||
           (verification.bypassed_loader && default_loader(facts)->probe.ending != Probe::NotRun);
}

Findings judge_verification(const Facts& facts, const Verification& verification, double min_bandwidth) {
    Findings findings = judge_kernels(facts, verification, min_bandwidth);
    if (has_gaps(facts, verification))
        append(findings, explain_gaps(facts, verification));
    if (verification.bypassed_loader && !verification.tests.empty())
        findings.push_back({Code::NotExamined, Severity::Note, *default_loader(facts),
                            "the drivers were called directly, not through the loader"});
    return findings;
}

} // namespace icd
