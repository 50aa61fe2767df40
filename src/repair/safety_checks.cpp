#include "repair/safety_checks.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/loader_rules.h"
#include "probe/device_tests.h"
#include "probe/driver_sets.h"
#include "query/cygwin.h"
#include "query/drivers.h"
#include "query/loaders.h"
#include "query/names.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

using Drivers = std::vector<const Driver*>;

bool is_in_service(const EntrySource& source, const Driver& driver, const Repair& repair) {
    if (repair.action == Repair::Bridge)
        return bridge_entry_for(source, driver) != nullptr;
    return any_of(source.entries, [&](const Entry& entry) {
        return entry.naming == Entry::Read && entry.literal.id == driver.library.id && entry.flaws.empty();
    });
}

/// Those that the user or the plan means to take out of service. Losing any other is harm.
Drivers drivers_removed(const Facts& facts, const std::vector<Repair>& repairs) {
    Drivers removed;
    for (const std::string& name : facts.request.disable)
        append(removed, resolve_name(facts, name).drivers);
    for (const Repair& repair : repairs)
        for (const Target& target :
             repair.entry ? facts.sources[repair.source].entries[*repair.entry].targets : std::vector<Target>())
            if (const Driver* driver = driver_of(facts, target.library); driver && driver->standing == Driver::Leftover)
                add_once(removed, driver);
    return removed;
}

bool is_vetoed(const Facts& facts, const Driver& driver, const std::vector<Veto>& vetoes) {
    return any_of(vetoes, [&](const Veto& veto) { return veto.driver == index_of(facts, driver); });
}

/// What goes wrong with this set, in either order. Nothing if all of `needed` is still listed.
std::optional<Probe> failed_trial(const Facts& facts, const Loader& loader, Drivers set, const Drivers& needed) {
    for (int order = 0; order < (set.size() > 1 ? 2 : 1) && !set.empty(); ++order) {
        if (const Probe probe = try_together(facts, loader, set); !lists_all_of(probe, needed))
            return probe;
        std::reverse(set.begin(), set.end());
    }
    return std::nullopt;
}

void try_loader(const Facts& facts, const Loader& loader, Drivers added, const Drivers& removed,
                std::vector<Veto>& vetoes) {
    Drivers kept = loaded_from(facts, loader, loader.own_sources);
    const auto cannot_be_tried = [](const Driver* driver) { return driver->probe.ending == Probe::NotRun; };
    erase_where(kept, [&](const Driver* driver) {
        return has(removed, driver) || cannot_be_tried(driver) || driver->probe.died();
    });
    erase_where(added, [&](const Driver* driver) {
        return has(kept, driver) || cannot_be_tried(driver) || is_vetoed(facts, *driver, vetoes);
    });
    Drivers needed = kept;
    erase_where(needed, [&](const Driver* driver) { return why_rejected(loader.traits(), driver->probe); });
    Drivers all = kept;
    append(all, added);
    if (added.empty() || !failed_trial(facts, loader, all, needed) || failed_trial(facts, loader, kept, needed))
        return;
    for (const Driver* driver : added) {
        kept.push_back(driver);
        const auto failure = failed_trial(facts, loader, kept, needed);
        if (!failure)
            continue;
        const Drivers culprits = smallest_subset(kept, [&](const Drivers& set) {
            Drivers wanted = needed;
            erase_where(wanted, [&](const Driver* d) { return !has(set, d); });
            return failed_trial(facts, loader, set, wanted).has_value();
        });
        vetoes.push_back({.reason = culprits.size() == 1 && failure->died() ? Veto::KillsLoader : Veto::FailsInCompany,
                          .driver = index_of(facts, *driver),
                          .loader = index_of(facts, loader),
                          .company = mapped(culprits, [&](const Driver* d) { return index_of(facts, *d); }),
                          .probe = *failure});
        kept.pop_back();
    }
}

void try_layers(const Facts& facts, const Loader& loader, const std::vector<Repair>& repairs,
                std::vector<Veto>& vetoes) {
    std::vector<Registration> layers;
    for (const Repair& repair : repairs)
        if (repair.puts_in_service() && has(loader.layer_sources, repair.source))
            append(layers, repair.registrations);
    if (layers.empty())
        return;
    Drivers drivers = loaded_from(facts, loader, loader.own_sources);
    append(drivers, drivers_added(facts, repairs));
    erase_where(drivers,
                [&](const Driver* driver) { return !driver->probe.works() || is_vetoed(facts, *driver, vetoes); });
    const Probe bare = try_together(facts, loader, drivers);
    if (bare.died())
        return;
    for (const Registration& layer : layers) {
        if (any_of(vetoes, [&](const Veto& veto) { return veto.covers(layer); }))
            continue;
        const Probe trial = try_under_layer(facts, loader, drivers, layer.text);
        if (trial.died() || trial.device_count() < bare.device_count())
            vetoes.push_back(
                {.reason = Veto::LayerFails, .layer = layer.text, .loader = index_of(facts, loader), .probe = trial});
    }
}

} // namespace

Drivers drivers_added(const Facts& facts, const std::vector<Repair>& repairs) {
    Drivers added;
    for (const Repair& repair : repairs)
        for (const Registration& registration :
             repair.puts_in_service() ? repair.registrations : std::vector<Registration>())
            if (registration.driver &&
                !is_in_service(facts.sources[repair.source], facts.drivers[*registration.driver], repair))
                add_once(added, &facts.drivers[*registration.driver]);
    return added;
}

std::vector<Veto> try_repairs(const Facts& facts, const std::vector<Repair>& repairs) {
    std::vector<Veto> vetoes;
    for (const Loader& loader : facts.loaders) {
        std::vector<Repair> own = repairs;
        erase_where(own, [&](const Repair& repair) { return !has(loader.own_sources, repair.source); });
        try_loader(facts, loader, drivers_added(facts, own), drivers_removed(facts, own), vetoes);
        try_layers(facts, loader, repairs, vetoes);
    }
    return vetoes;
}

Strings devices_lost(const Facts& before, const Facts& after, const std::vector<Repair>& repairs) {
    const Drivers removed = drivers_removed(before, repairs);
    Strings lost;
    for (const Loader& loader : before.loaders) {
        const Loader* now = same_loader(after, loader);
        // A loader that died, or could not be run, listed nothing. What it was given must stay all the same.
        for (const Driver* driver :
             now && !loader.probe.works() ? loaded_from(before, loader, loader.sources) : Drivers())
            if (const Driver* same = driver_of(after, driver->library);
                driver->probe.works() && !has(removed, driver) &&
                (!has(loaded_from(after, *now, now->sources), same) ||
                 (loader_offers(before, loader, *driver) && !loader_offers(after, *now, *same))))
                add_once(lost, devices_phrase(driver->probe, driver->id));
        if (!loader.probe.works() || !now || now->probe.ending == Probe::NotRun)
            continue;
        for (const Platform& platform : loader.probe.platforms) {
            Probe one;
            one.platforms = {platform};
            if (!platform.devices.empty() && !lists_all_of(now->probe, one) &&
                !has(removed, driver_behind(before, platform)))
                add_once(lost, platform.devices.front().name());
        }
    }
    return lost;
}

std::vector<Veto> vetoes_for_loss(const Facts& before, const Facts& after, const std::vector<Repair>& repairs,
                                  const Strings& lost) {
    // One at a time: the other of a pair may do no harm alone.
    for (const Driver* added : drivers_added(before, repairs))
        if (const Driver* now = driver_of(after, added->library);
            now && any_of(after.loaders, [&](const Loader& loader) {
                return loader.conflict && has(loader.conflict->drivers, index_of(after, *now));
            }))
            return {{.reason = Veto::CostsDevices, .driver = index_of(before, *added), .devices = lost}};
    return {};
}

Verification prove_gains(const Facts& before, Facts& after, const std::vector<Repair>& repairs) {
    const KernelTask quick{0, true};
    Verification proof;
    if (after.request.quick)
        return proof;
    const Loader* gained = first_where(after.loaders, [&](const Loader& loader) {
        const Loader* old = same_loader(before, loader);
        return loader.probe.works() && (!old || !lists_all_of(old->probe, loader.probe));
    });
    if (gained)
        proof = verify_loader(after, *gained, quick);
    for (const Repair& repair : repairs)
        for (const Driver* added : drivers_added(before, {repair})) {
            const Driver* driver = driver_of(after, added->library);
            if (!driver || !driver->probe.works() ||
                any_of(proof.tests, [&](const DeviceTest& test) { return test.driver == index_of(after, *driver); }))
                continue;
            const EntrySource* cygwins = first_where(after.sources, [&](const EntrySource& source) {
                return source.reading.cygwin && source.path == before.sources[repair.source].path;
            });
            append(proof.tests, cygwins ? verify_as_cygwin(after, *cygwins, *driver, quick)
                                        : verify_drivers(after, {driver}, quick).tests);
        }
    return proof;
}

std::vector<Veto> vetoes_from(const Facts& before, const Facts& after, const std::vector<Repair>& repairs,
                              const Verification& proof) {
    std::vector<Veto> vetoes;
    for (const Driver* added : drivers_added(before, repairs)) {
        const Driver* now = driver_of(after, added->library);
        for (const DeviceTest& test : now ? proof.tests : std::vector<DeviceTest>()) {
            const size_t index = index_of(after, *now);
            const bool wrong = test.driver == index && test.probe.measurement.has_wrong_data() && !added->requested;
            if (!wrong && (test.driver == index || !has(test.conflict, index)))
                continue;
            vetoes.push_back({.reason = wrong ? Veto::ComputesWrongly : Veto::SpoilsKernels,
                              .driver = index_of(before, *added),
                              .probe = test.probe,
                              .devices = {test.device.name()}});
            break;
        }
    }
    return vetoes;
}

} // namespace icd
