#include "query/loaders.h"

#include "base/ranges.h"
#include "knowledge/loader_rules.h"
#include "query/cygwin.h"
#include "query/drivers.h"

namespace icd {

const Loader* default_loader(const Facts& facts) {
    return first_where(facts.loaders, [](const Loader& loader) { return loader.is_default; });
}

bool is_built_in(const Facts& facts, const Loader& loader) {
    return loader.is_default && facts.program && facts.program->has_built_in_loader;
}

const Loader* same_loader(const Facts& facts, const Loader& loader) {
    return first_where(facts.loaders, [&](const Loader& other) { return other.library.id == loader.library.id; });
}

const Driver* culprit_of(const Facts& facts, const Conflict& conflict) {
    for (const size_t index : conflict.drivers)
        if (conflict.probe.died() && (conflict.drivers.size() == 1 || !facts.drivers[index].probe.oddities.empty()))
            return &facts.drivers[index];
    return nullptr;
}

std::vector<const Driver*> loaded_from(const Facts& facts, const Loader& loader, const std::vector<size_t>& sources) {
    std::vector<const Driver*> drivers;
    for (const size_t index : sources)
        for (const Entry& entry : facts.sources[index].entries)
            if (reaction_to(loader.library, facts.sources[index], entry) == Reaction::Loads)
                for (const Library& library : entry.bridge ? entry.bridge->served : std::vector{entry.literal})
                    if (const Driver* driver = driver_of(facts, library))
                        add_once(drivers, driver);
    return drivers;
}

bool meets_fatal_entry(const Facts& facts, const Loader& loader) {
    const auto has_one = [&](size_t index) {
        const EntrySource& source = facts.sources[index];
        return any_of(source.entries,
                      [&](const Entry& entry) { return is_harmful(reaction_to(loader.library, source, entry)); });
    };
    return any_of(loader.sources, has_one) || any_of(loader.layer_sources, has_one);
}

bool loader_offers(const Facts& facts, const Loader& loader, const Driver& driver) {
    if (loader.probe.ending != Probe::NotRun)
        return lists_all_of(loader.probe, driver.probe);
    const Entry* bridged = nullptr;
    for (const size_t index : loader.sources)
        bridged = bridged ? bridged : bridge_entry_for(facts.sources[index], driver);
    if (bridged && bridged->bridge && bridged->bridge->probe.ending != Probe::NotRun &&
        !lists_all_of(bridged->bridge->probe, driver.probe))
        return false;
    return has(loaded_from(facts, loader, loader.sources), &driver) && !meets_fatal_entry(facts, loader) &&
           !why_rejected(loader.traits(), driver.probe) && (bridged || !loader.cygwin || !needs_bridge(driver)) &&
           (driver.probe.ending == Probe::NotRun || !driver.probe.platforms.empty());
}

bool any_device_offered(const Facts& facts) {
    const Loader* loader = default_loader(facts);
    if (!loader || loader->probe.ending != Probe::NotRun)
        return loader && loader->probe.works();
    return any_of(facts.drivers, [&](const Driver& driver) {
        return (driver.probe.ending == Probe::NotRun || driver.probe.works()) && loader_offers(facts, *loader, driver);
    });
}

std::vector<UsableDevice> usable_devices(const Facts& facts) {
    const Loader* loader = default_loader(facts);
    const auto loaded = loader ? loaded_from(facts, *loader, loader->sources) : std::vector<const Driver*>();
    std::vector<UsableDevice> devices;
    for (const Driver* driver : loaded)
        for (const Platform& platform : driver->probe.platforms)
            for (const Device& device : platform.devices)
                if (driver->probe.works() && loader_offers(facts, *loader, *driver))
                    devices.push_back({driver, &platform, &device});
    return devices;
}

bool lists_all_of(const Probe& listing, const std::vector<const Driver*>& drivers) {
    return listing.ending == Probe::Finished && !any_of(drivers, [&](const Driver* driver) {
               return driver->probe.works() && !lists_all_of(listing, driver->probe);
           });
}

} // namespace icd
