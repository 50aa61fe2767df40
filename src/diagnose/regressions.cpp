// Rules for what a machine has lost between two snapshots.
#include "base/ranges.h"
#include "diagnose/diagnose.h"
#include "diagnose/differences.h"
#include "knowledge/vendors.h"
#include "query/drivers.h"
#include "query/loaders.h"
#include "wording/probe_phrases.h"

#include <functional>

namespace icd {
namespace {

std::vector<OfferedDevice> devices_offered(const Facts& facts) {
    std::vector<OfferedDevice> devices;
    const auto add = [&](const Probe& probe) {
        for (const Platform& platform : probe.works() ? probe.platforms : std::vector<Platform>()) {
            const Driver* driver = driver_behind(facts, platform);
            for (const Device& device : platform.devices)
                devices.push_back(
                    {platform.name, device.name(), device.pci_address, driver ? product_of(*driver) : platform.name});
        }
    };
    const Loader* loader = default_loader(facts);
    if (loader)
        add(loader->probe);
    for (const Driver& driver : facts.drivers)
        if (loader && loader->probe.ending == Probe::NotRun && loader_offers(facts, *loader, driver))
            add(driver.probe);
    return devices;
}

/// Strikes out the devices that are on both sides, though an upgrade may have renamed them or a restart moved them.
void pair_off(Comparison& comparison) {
    using Test = std::function<bool(const OfferedDevice&, const OfferedDevice&)>;
    const auto same_names = [](const auto& a, const auto& b) { return a.platform == b.platform && a.name == b.name; };
    const auto same_place = [](const auto& a, const auto& b) { return a.pci_address == b.pci_address; };
    for (const Test& is_same : std::vector<Test>{
             [&](const auto&a, const auto&b) { return same_names(a, b) && same_place(a, b); }, same_names,
             [&](const auto&a, const auto&b) { return a.driver_product == b.driver_product && same_place(a, b); }})
        erase_where(comparison.lost, [&](const OfferedDevice& old) {
            std::vector<OfferedDevice>& gained = comparison.gained;
            const auto now =
                std::find_if(gained.begin(), gained.end(), [&](const OfferedDevice& d) { return is_same(old, d); });
            if (now == gained.end())
                return false;
            if (!same_names(old, *now))
                comparison.differences.push_back({Difference::Device, "a device of " + old.driver_product,
                                                  format("{} ({})", old.name, old.platform),
                                                  format("{} ({})", now->name, now->platform)});
            gained.erase(now);
            return true;
        });
}

/// A few passes in a row vary less than runs do, and a processor shares its memory with whatever else is running.
bool has_fallen(const Rate& before, const Rate& after, const Device& device) {
    const double spread = (before.highest - before.lowest) + (after.highest - after.lowest);
    return before.median - after.median > std::max(spread, before.median * (device.is_cpu() ? 0.25 : 0.03));
}

std::vector<Slowdown> slowdowns_between(const std::vector<DeviceTest>& before, std::vector<DeviceTest> after) {
    std::vector<Slowdown> slowdowns;
    for (const DeviceTest& old : before) {
        const auto now = std::find_if(after.begin(), after.end(), [&](const DeviceTest& test) {
            return test.platform.name == old.platform.name && test.device.name() == old.device.name();
        });
        if (now == after.end())
            continue;
        // Smaller buffers may fit in a cache, so small ones compare only with their own size.
        const Measurement& old_run = old.probe.measurement;
        const Measurement& new_run = now->probe.measurement;
        const bool are_alike =
            old_run.buffer_bytes == new_run.buffer_bytes || (!old_run.may_fit_in_cache && !new_run.may_fit_in_cache);
        for (const Rate& was : old_run.rates)
            for (const Rate& is : new_run.rates)
                if (are_alike && was.operation == is.operation && was.pinned == is.pinned &&
                    has_fallen(was, is, old.device))
                    slowdowns.push_back({old.device.name(), was, is});
        after.erase(now);
    }
    return slowdowns;
}

Findings describe_losses(const Comparison& comparison) {
    Findings findings;
    const Advice advice{comparison.differences.empty()
                            ? "No setting differs, so suspect the hardware, or another job on it."
                            : "Look for the cause among the changes."};
    for (const OfferedDevice& device : comparison.lost)
        findings.push_back({Code::DeviceLost,
                            Severity::Error,
                            {Subject::Device, device.name},
                            format("programs have lost {}, of {}", device.name, device.platform),
                            {},
                            {advice}});
    for (const auto& [device, before, after] : comparison.slowdowns)
        findings.push_back({Code::DeviceSlowed,
                            Severity::Error,
                            {Subject::Device, device},
                            format("{} has slowed from {:.1f} to {:.1f} GB/s in {}", device, before.median,
                                   after.median, name_of(before.operation)),
                            {},
                            {advice}});
    return findings;
}

Findings problems_in(const Snapshot& snapshot, bool with_tests) {
    Findings findings = diagnose(snapshot.facts).findings;
    if (with_tests)
        append(findings, judge_kernels(snapshot.facts, {snapshot.tests, {}}, 0));
    erase_where(findings, [](const Finding& finding) { return finding.severity == Severity::Note; });
    return findings;
}

/// An upgrade changes a driver's path, and not what is wrong with it.
std::string lasting_subject(const Facts& facts, const Finding& finding) {
    const Driver* driver = first_where(facts.drivers, [&](const Driver& d) { return finding.subject == d; });
    return driver ? driver->id : finding.subject.name;
}

Findings only_in(const Snapshot& one, const Snapshot& other) {
    const bool both_tested = !one.tests.empty() && !other.tests.empty();
    const Findings others = problems_in(other, both_tested);
    Findings findings = problems_in(one, both_tested);
    erase_where(findings, [&](const Finding& finding) {
        return any_of(others, [&](const Finding& known) {
            return known.code == finding.code && !is_worse(finding.severity, known.severity) &&
                   lasting_subject(other.facts, known) == lasting_subject(one.facts, finding);
        });
    });
    return findings;
}

} // namespace

Comparison compare(const Snapshot& before, const Snapshot& after) {
    Comparison comparison{devices_offered(before.facts),
                          devices_offered(after.facts),
                          differences_between(before, after),
                          slowdowns_between(before.tests, after.tests),
                          {},
                          only_in(after, before),
                          only_in(before, after)};
    pair_off(comparison);
    comparison.losses = describe_losses(comparison);
    return comparison;
}

} // namespace icd
