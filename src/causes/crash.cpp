// The last word on a driver that crashes or hangs before it has listed its devices.
#include "advice/entries.h"
#include "causes/cause.h"
#include "causes/evidence.h"
#include "causes/findings.h"
#include "causes/loss.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

std::optional<Finding> explain_crash(const Facts& facts, const Loss& loss) {
    const Driver& driver = *loss.driver;
    const bool hangs = driver.probe.ending == Probe::TimedOut;
    Finding finding = finding_for(facts, loss, code_for_death(driver.probe),
                                  format("{} {}", driver.id, describe_death(driver.probe)));
    finding.details = {evidence(driver.path())};
    if (finding.severity == Severity::Error)
        finding.details.emplace_back(format("Loaders open every registered driver, so it {} every OpenCL program.",
                                            hangs ? "stalls" : "takes down"));
    if (const Strings parts = missing_parts(driver, driver.probe); !parts.empty())
        finding.details.emplace_back(
            format("It opens {} itself, which is missing or damaged. That may be why.", listed(parts)));
    finding.remedy = {disable_advice(facts, driver),
                      {hangs ? "Then update or reinstall it. If it is only slow, allow more time with --timeout."
                             : "Then update or reinstall it."}};
    add_evidence(facts, driver.probe, finding);
    return finding;
}

} // namespace

Cause crash_cause() {
    return {.explains = {Symptom::Dies}, .explain = explain_crash, .reads_a_recording = true};
}

} // namespace icd
