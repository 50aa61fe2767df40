// The last word on a driver that answers, and has no device.
#include "advice/commands.h"
#include "advice/packages.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/evidence.h"
#include "causes/evidence_advice.h"
#include "causes/findings.h"
#include "causes/loss.h"
#include "causes/suspects.h"
#include "knowledge/vendors.h"
#include "query/loaders.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

/// A driver for the processor cannot lack its hardware, so without a device it lacks a part of its own.
std::optional<Finding> explain_missing_plug_in(const Facts& facts, const Loss& loss) {
    const Driver& driver = *loss.driver;
    const Strings parts = missing_parts(driver, driver.probe);
    if (parts.empty() || vendor_of(driver).kind != Vendor::Cpu)
        return std::nullopt;
    Finding finding = finding_for(facts, loss, Code::DependencyMissing,
                                  format("{} has no device, and cannot find or read {}", driver.id, listed(parts)));
    finding.details = {format("It opens that itself, from {}.", parent_of(driver.real_path))};
    finding.remedy = {{"Reinstall the driver. If it was copied or moved, that folder must go with it."}};
    if (const std::string file = join_path(parent_of(driver.real_path), parts.front()); facts.owners.count(file) > 0)
        finding.remedy = restore_advice(facts, file, false);
    return finding;
}

Strings plug_in_files(const Facts& /*facts*/, const Loss& loss) {
    const Driver& driver = *loss.driver;
    const Strings parts = vendor_of(driver).kind == Vendor::Cpu ? missing_parts(driver, driver.probe) : Strings();
    return mapped(parts, [&](const std::string& part) { return join_path(parent_of(driver.real_path), part); });
}

std::optional<Finding> explain_idle_driver(const Facts& facts, const Loss& loss) {
    if (auto finding = explain_missing_plug_in(facts, loss))
        return finding;
    const Driver& driver = *loss.driver;
    const Recording* recording = loss.recording();
    const std::string summary = format("{} has no device here: {}", driver.id, how_it_declined(driver.probe));
    Finding finding{Code::DriverDeclines, Severity::Warning, driver, summary};
    const bool has_a_lead = add_evidence(facts, driver.probe, finding) != Lead::None;
    const bool is_alone = recording && !any_device_offered(facts);
    const bool has_something_to_say =
        recording && (!finding.further_evidence.empty() || !(recording->traced || facts.host.windows));
    if (!has_a_lead && !(is_alone && has_something_to_say))
        return Finding{Code::DriverNoDevices,   Severity::Note, driver, summary, finding.details, {}, {},
                       finding.further_evidence};
    if (const std::vector<Suspect> suspects = leading_suspects(*recording);
        finding.remedy.empty() && !suspects.empty() && suspects.front().is_absent_system_file())
        finding.remedy = remedy_for(facts, *recording, suspects.front());
    if (is_alone || driver.vendor)
        finding.severity = severity_by_registration(facts, driver);
    if (!driver.vendor && !any_of(finding.remedy, [](const Advice& advice) { return advice.cure.has_value(); }))
        finding.remedy.push_back({"If this machine has none of its hardware, nothing is wrong with the driver."});
    else if (finding.remedy.empty())
        finding.remedy = {{"shows all that failed", doctor_command(facts, {"scan", "-v"})}};
    return finding;
}

} // namespace

Cause idle_driver_cause() {
    return {.explains = {Symptom::NoDevice},
            .explain = explain_idle_driver,
            .files = plug_in_files,
            .reads_a_recording = true};
}

} // namespace icd
