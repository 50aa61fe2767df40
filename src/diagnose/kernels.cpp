// Rules for the outcome of verify's kernels. The table of causes explains those that failed.

#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/loss.h"
#include "diagnose/diagnose.h"
#include "knowledge/vendors.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

const Rate* slowest_kernel(const Measurement& measurement) {
    const Rate* slowest = nullptr;
    for (const Rate& rate : measurement.rates)
        if (!is_transfer(rate) && (!slowest || rate.median < slowest->median))
            slowest = &rate;
    return slowest;
}

} // namespace

Findings judge_kernels(const Facts& facts, const Verification& verification, double min_bandwidth) {
    Findings findings = explain_losses(facts, losses_in(facts, verification.tests));
    for (const DeviceTest& test : verification.tests) {
        const Rate* slowest = slowest_kernel(test.probe.measurement);
        if (const Driver* driver = test.driver ? &facts.drivers[*test.driver] : nullptr;
            driver && driver->cache && driver->cache->is_suspect() && test.probe.kernels_passed())
            findings.push_back(
                {Code::CacheUnusable, Severity::Note, *driver,
                 format("{} was tested with a scratch cache; its own looks unusable, and scan says why", driver->id)});
        if (!test.probe.kernels_passed())
            continue;
        if (test.probe.measurement.lacks_compiler && min_bandwidth > 0)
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
