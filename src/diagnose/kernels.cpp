// Rules for what happened when a device built and ran kernels.

#include "advice/entries.h"
#include "base/ranges.h"
#include "diagnose/diagnose.h"
#include "diagnose/evidence.h"
#include "knowledge/vendors.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

Finding describe_failure(const Facts& facts, const DeviceTest& test) {
    const Measurement& measurement = test.probe.measurement;
    const Driver* driver = test.driver ? &facts.drivers[*test.driver] : nullptr;
    const bool wrong = measurement.has_wrong_data();
    const std::string problem = why_kernels_failed(test.probe);
    Finding finding{wrong ? Code::WrongResults : Code::KernelFailed,
                    Severity::Error,
                    driver ? Subject(*driver) : Subject(Subject::Device, test.platform.name),
                    format(wrong ? "{} computes wrong results" : "{} cannot run a kernel", test.device.name()),
                    {format("On {}, {}.", test.platform.name, problem)}};
    append(finding.details, compilers_words(measurement.fault ? measurement.fault->build_log : ""));
    if (auto proven = proven_cause(facts, finding.subject, finding.summary, test.probe))
        return *proven;
    const bool compiling = measurement.fault ? measurement.fault->step.may_compile() : test.probe.step.may_compile();
    if (test.probe.refusal.has_value()) {
        finding.code = Code::DriverUntrusted;
        finding.summary = format("{} was not tested with root's rights", test.device.name());
        finding.remedy = {{"Run icd-doctor as an ordinary user, or take away that access."}};
    } else if (!test.conflict.empty()) {
        const auto drivers = mapped(test.conflict, [&](size_t index) { return &facts.drivers[index]; });
        finding.code = Code::DriversConflict;
        finding.summary =
            format("{} cannot run a kernel while {} are loaded together", test.device.name(), ids_phrase(drivers));
        finding.details.emplace_back("The drivers are:");
        append(finding.details, mapped(drivers, [](const Driver* d) { return evidence(d->path()); }));
        finding.remedy = {disable_advice(facts, **first_where(drivers, [&](const Driver* d) { return d != driver; }))};
    } else if (driver && compiling && !driver->needs.missing_companions.empty() &&
               vendor_of(*driver).kind != Vendor::Cpu) {
        finding.details.emplace_back(
            format("The driver opens libraries of its own to compile, and these are missing or damaged: {}.",
                   listed(driver->needs.missing_companions)));
        finding.remedy = {{facts.hardware.sandbox.empty() ? "Install the rest of this driver's packages."
                                                          : "Install the rest of this driver's packages, or update the "
                                                            "container runtime that passes them in from the host."}};
    } else if (driver && driver->cache && driver->cache->no_linker && !wrong) {
        finding.remedy = {{"There is no linker (ld) on PATH. Install binutils, and keep /usr/bin on PATH."}};
    } else if (test.probe.ending == Probe::TimedOut) {
        finding.remedy = {
            {"If the device is only slow or busy, allow more time with --timeout. Otherwise, update its driver."}};
    } else {
        finding.remedy = {{wrong ? "Do not trust this device. Update its driver; if that does not help, suspect its "
                                   "memory or an overclock."
                                 : "Update or reinstall the driver. If the device is busy or short of memory, try "
                                   "again with a smaller --size."}};
    }
    if (test.conflict.empty())
        add_evidence(facts, test.probe, finding);
    else
        append(finding.details, own_words(test.probe.output));
    return finding;
}

const Rate* slowest_kernel(const Measurement& measurement) {
    const Rate* slowest = nullptr;
    for (const Rate& rate : measurement.rates)
        if (!is_transfer(rate) && (!slowest || rate.median < slowest->median))
            slowest = &rate;
    return slowest;
}

} // namespace

Findings judge_kernels(const Facts& facts, const Verification& verification, double min_bandwidth) {
    Findings findings;
    for (const DeviceTest& test : verification.tests) {
        const Rate* slowest = slowest_kernel(test.probe.measurement);
        if (const Driver* driver = test.driver ? &facts.drivers[*test.driver] : nullptr;
            driver && driver->cache && driver->cache->is_suspect() && test.probe.kernels_passed())
            findings.push_back(
                {Code::CacheUnusable, Severity::Note, *driver,
                 format("{} was tested with a scratch cache; its own looks unusable, and scan says why", driver->id)});
        if (!test.probe.kernels_passed())
            findings.push_back(describe_failure(facts, test));
        else if (test.probe.measurement.lacks_compiler && min_bandwidth > 0)
            findings.push_back({Code::BandwidthLow,
                                Severity::Error,
                                {Subject::Device, test.device.name()},
                                format("{} has no compiler, so its bandwidth cannot be measured", test.device.name()),
                                {},
                                {{"Leave out --min-bandwidth for this device."}}});
        else if (slowest && slowest->median < min_bandwidth)
            findings.push_back(
                {Code::BandwidthLow,
                 Severity::Error,
                 {Subject::Device, test.device.name()},
                 format("{} reaches {:.1f} GB/s in {}, below the {:g} asked for", test.device.name(), slowest->median,
                        name_of(slowest->operation), min_bandwidth),
                 {},
                 {{"See whether another program is using it, and check its clocks, power limit and temperature."}}});
    }
    return findings;
}

} // namespace icd
