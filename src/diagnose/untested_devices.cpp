// Rules for what `verify` was asked to test, and could not.
#include "advice/commands.h"
#include "base/ranges.h"
#include "diagnose/diagnose.h"
#include "knowledge/vendors.h"
#include "query/drivers.h"
#include "query/gpus.h"
#include "query/loaders.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

Finding describe_deviceless(const Facts& facts, const Driver& driver) {
    const Probe& probe = driver.probe;
    Finding finding{Code::NoUsableDevice,
                    Severity::Error,
                    driver,
                    format("{} has no device to test", driver.id),
                    {format("The reason: {}.", how_listing_ended(probe, driver.library))},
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

bool is_of_a_gpu(const LossRecord& loss) {
    return !loss.gpus.empty() || any_of(loss.devices, [](const Device& device) { return device.is_gpu(); });
}

/// Whether the finding is why a GPU got no test. It is not, where another driver served that GPU.
bool kept_a_gpu_untested(const Facts& facts, const Verification& verification, const Finding& finding) {
    const auto is_tested = [&](size_t gpu) {
        return any_of(verification.tests,
                      [&](const DeviceTest& test) { return gpu_of(facts, test.device) == &facts.hardware.gpus[gpu]; });
    };
    return any_of(finding.losses, [&](const LossRecord& loss) {
        const bool is_of_gpu_driver = loss.driver && vendor_of(facts.drivers[*loss.driver]).kind == Vendor::Gpu;
        if (loss.gpus.empty()) // A container may hide the hardware.
            return (is_of_a_gpu(loss) || is_of_gpu_driver) && finding.severity == Severity::Error;
        return any_of(loss.gpus, [&](size_t gpu) { return !is_tested(gpu); });
    });
}

/// An error stays one, since the test would otherwise pass on a machine that has lost its GPU.
Findings explain_untested_gpus(const Facts& facts, const Verification& verification) {
    Findings findings = diagnose(facts).findings;
    erase_where(findings, [&](const Finding& finding) { return !kept_a_gpu_untested(facts, verification, finding); });
    for (Finding& finding : findings)
        if (finding.severity != Severity::Error)
            finding = {Code::NotExamined, Severity::Note, finding.subject, "a GPU was not tested: " + finding.summary,
                       finding.details,   finding.remedy};
    return findings;
}

} // namespace

bool may_have_missed_a_gpu(const Facts& facts, const Verification& verification) {
    const auto has_no_test = [&](const Gpu& gpu) {
        return !any_of(verification.tests, [&](const DeviceTest& test) { return gpu_of(facts, test.device) == &gpu; });
    };
    const bool tested_a_gpu = any_of(verification.tests, [](const DeviceTest& test) { return test.device.is_gpu(); });
    return any_of(facts.hardware.gpus, has_no_test) ||
           (!tested_a_gpu && any_of(facts.drivers, [&](const Driver& driver) {
               return !any_of(verification.tests,
                              [&](const DeviceTest& test) { return test.driver == index_of(facts, driver); });
           }));
}

bool has_gaps(const Facts& facts, const Verification& verification) {
    return verification.tests.empty() || !verification.deviceless.empty() ||
           (verification.bypassed_loader && default_loader(facts)->probe.ending != Probe::NotRun);
}

Findings judge_verification(const Facts& facts, const Verification& verification, double min_bandwidth,
                            bool is_of_all_devices) {
    Findings findings = judge_kernels(facts, verification, min_bandwidth);
    append(findings, judge_speeds(verification));
    if (has_gaps(facts, verification))
        append(findings, explain_gaps(facts, verification));
    if (is_of_all_devices && facts.probed)
        for (const Finding& finding : explain_untested_gpus(facts, verification))
            merge_into(findings, finding);
    if (verification.bypassed_loader && !verification.tests.empty())
        findings.push_back({Code::NotExamined, Severity::Note, *default_loader(facts),
                            "the drivers were called directly, not through the loader"});
    return findings;
}

} // namespace icd
