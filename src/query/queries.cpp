#include "query/queries.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/loader_rules.h"
#include "knowledge/programs.h"
#include "knowledge/sandboxes.h"

namespace icd {
namespace {

/// The devices of this driver that may be the GPU, when the driver gives no PCI address.
size_t unaddressed_matches(const Driver& driver, const Gpu& gpu) {
    const bool dedicated = driver.vendor && driver.vendor->kind == Vendor::Gpu && driver.vendor->gpu_maker == gpu.maker;
    const bool gpu_has_address = contains(gpu.address, ":") && gpu.pci_vendor != 0;
    size_t count = 0;
    for (const Platform& platform : driver.probe.platforms)
        count += count_where(platform.devices, [&](const Device& device) {
            const bool same_maker =
                device.is_gpu() && (gpu.pci_vendor == 0 || device.number("CL_DEVICE_VENDOR_ID") == gpu.pci_vendor);
            return (device.pci_address.empty() || !gpu_has_address) && (dedicated || same_maker);
        });
    return count;
}

/// ROCm's answer has no PCI domain, so its devices all claim the first.
bool is_at(const Facts& facts, const Device& device, const Gpu& gpu) {
    const std::string& claimed = device.pci_address;
    const bool is_claim_right = any_of(facts.hardware.gpus, [&](const Gpu& other) {
        return other.address == claimed && other.pci_vendor == gpu.pci_vendor;
    });
    const bool lacks_domain =
        starts_with(claimed, "0000:") && device.number("CL_DEVICE_VENDOR_ID") == gpu.pci_vendor && !is_claim_right;
    return !claimed.empty() && (claimed == gpu.address || (lacks_domain && ends_with(gpu.address, claimed.substr(4))));
}

bool has_device_at(const Facts& facts, const Driver& driver, const Gpu& gpu) {
    return any_of(driver.probe.platforms, [&](const Platform& platform) {
        return any_of(platform.devices, [&](const Device& device) { return is_at(facts, device, gpu); });
    });
}

Strings platform_names(const Driver& driver) {
    return mapped(driver.probe.platforms, [](const Platform& platform) { return platform.name; });
}

} // namespace

Strings relevant_variables() {
    Strings names = driver_variables();
    append(names, layer_variables());
    append(names, words("OCL_ICD_DEFAULT_PLATFORM OCL_ICD_PLATFORM_SORT OCL_ICD_ASSUME_ICD_EXTENSION "
                        "ONEAPI_DEVICE_SELECTOR OCL_ICD_FORCE_LEGACY_TERMINATION "
                        "LD_LIBRARY_PATH LD_PRELOAD"));
    for (const KnownProgram& program : known_programs())
        append(names, program.variables);
    for (const Vendor& vendor : vendors()) {
        Strings own = vendor.reported_variables;
        append(own, vendor.hiding_variables);
        append(own, mapped(vendor.revealing_settings, [](const auto& setting) { return setting.first; }));
        append(own, mapped(vendor.feature_settings, [](const auto& setting) { return setting.first; }));
        own.emplace_back(vendor.mesa_variable);
        own.emplace_back(vendor.device_variable);
        own.emplace_back(vendor.disguise_variable);
        own.emplace_back(vendor.vital_cache ? vendor.cache_variable : "");
        for (const std::string& name : own)
            if (!name.empty())
                add_once(names, name);
    }
    return names;
}

bool is_scheduled(const Process& process) {
    return any_of(scheduler_variables(), [&](const std::string& name) { return process.variable(name).has_value(); });
}

const std::string& architecture_of(const Host& host, const EntrySource& source) {
    return source.reading.architecture.empty() ? host.architecture : source.reading.architecture;
}

const Loader* default_loader(const Facts& facts) {
    return first_where(facts.loaders, [](const Loader& loader) { return loader.is_default; });
}

bool is_built_in(const Facts& facts, const Loader& loader) {
    return loader.is_default && facts.program && facts.program->has_built_in_loader;
}

const Driver* driver_at(const Facts& facts, const std::string& path) {
    return first_where(facts.drivers,
                       [&](const Driver& d) { return same_path(d.real_path, path) || same_path(d.path(), path); });
}

std::vector<UsableDevice> usable_devices(const Facts& facts) {
    const Loader* loader = default_loader(facts);
    const auto loaded = loader ? loaded_from(facts, *loader, loader->sources) : std::vector<const Driver*>();
    std::vector<UsableDevice> devices;
    for (const Driver* driver : loaded)
        for (const Platform& platform : driver->probe.platforms)
            for (const Device& device : platform.devices)
                if (driver->probe.works() && sees(facts, *loader, *driver))
                    devices.push_back({driver, &platform, &device});
    return devices;
}

const Loader* cygwin_loader(const Facts& facts) {
    return first_where(facts.loaders, [](const Loader& loader) { return loader.cygwin.has_value(); });
}

const Loader* same_loader(const Facts& facts, const Loader& loader) {
    return first_where(facts.loaders, [&](const Loader& other) { return other.library.id == loader.library.id; });
}

const Driver* driver_of(const Facts& facts, const Library& library) {
    if (library.kind != Library::Driver)
        return nullptr;
    return first_where(facts.drivers, [&](const Driver& driver) { return driver.library.id == library.id; });
}

const Driver* culprit_of(const Facts& facts, const Conflict& conflict) {
    for (const size_t index : conflict.drivers)
        if (conflict.probe.died() && (conflict.drivers.size() == 1 || !facts.drivers[index].probe.oddities.empty()))
            return &facts.drivers[index];
    return nullptr;
}

const Driver* driver_behind(const Facts& facts, const Platform& platform) {
    const auto offers_it = [&](const Driver& driver) {
        return any_of(driver.probe.platforms, [&](const Platform& own) { return same_platform(own, platform); });
    };
    if (const Driver* holder =
            first_where(facts.drivers, [&](const Driver& d) { return same_path(d.real_path, platform.origin); }))
        return holder;
    const Driver* registered =
        first_where(facts.drivers, [&](const Driver& d) { return offers_it(d) && registration_of(facts, d); });
    return registered ? registered : first_where(facts.drivers, offers_it);
}

bool is_installed(const Facts& facts, const Vendor& vendor) {
    return any_of(facts.drivers, [&](const Driver& driver) { return driver.vendor == &vendor; });
}

bool is_copy_of(const Driver& a, const Driver& b) {
    const bool related = product_of(a) == product_of(b) ||
                         (a.probe.works() && !a.library.soname.empty() && a.library.soname == b.library.soname);
    // Two cards of one maker may each use their own package.
    const bool both_active = !a.origin.package.empty() && !b.origin.package.empty() && a.probe.works() &&
                             b.probe.works() && a.standing == b.standing;
    return &a != &b && related && !both_active && platform_names(a) == platform_names(b);
}

size_t index_of(const Facts& facts, const Driver& driver) {
    return static_cast<size_t>(&driver - facts.drivers.data());
}

size_t index_of(const Facts& facts, const Loader& loader) {
    return static_cast<size_t>(&loader - facts.loaders.data());
}

const EntrySource* source_of(const Facts& facts, const Entry* entry) {
    return first_where(facts.sources, [&](const EntrySource& source) {
        return any_of(source.entries, [&](const Entry& other) { return &other == entry; });
    });
}

std::vector<const Loader*> readers_of(const Facts& facts, const EntrySource& source) {
    const auto index = static_cast<size_t>(&source - facts.sources.data());
    std::vector<const Loader*> readers;
    for (const Loader& loader : facts.loaders)
        if (has(loader.sources, index) || has(loader.own_sources, index) || has(loader.layer_sources, index))
            readers.push_back(&loader);
    return readers;
}

std::optional<Distrust> distrust_of_sources(const Facts& facts, const std::vector<size_t>& sources) {
    std::optional<Distrust> first;
    const auto note = [&](const std::optional<Distrust>& distrust) { first = first ? first : distrust; };
    for (const size_t index : sources) {
        note(facts.sources[index].distrust);
        for (const Entry& entry : facts.sources[index].entries) {
            if (!entry.is_read_by_some_loader())
                continue;
            note(entry.distrust);
            for (const Target& target : entry.targets)
                note(target.distrust);
        }
    }
    return first;
}

bool presumed_usable(const Facts& facts, const Driver& driver) {
    if (driver.probe.ending != Probe::NotRun)
        return driver.probe.works();
    return driver.native && driver.needs.missing.empty() && (facts.host.offline || driver.library.needs_cygwin);
}

bool means(const Entry& entry, const Driver& driver) {
    if (entry.bridge)
        return any_of(entry.bridge->served, [&](const Library& library) { return library.id == driver.library.id; });
    return any_of(entry.targets, [&](const Target& target) {
        return target.library.kind == Library::Driver && target.library.id == driver.library.id;
    });
}

const Entry* registration_of(const Facts& facts, const Driver& driver) {
    const Entry* by_variable = nullptr;
    for (const EntrySource& source : facts.sources) {
        const Entry* found = first_where(source.entries, [&](const Entry& entry) {
            return !source.role.stray && entry.is_read_by_some_loader() && means(entry, driver);
        });
        if (found && source.variable.empty())
            return found;
        by_variable = by_variable ? by_variable : found;
    }
    return by_variable;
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

const Entry* bridge_entry_for(const EntrySource& source, const Driver& driver) {
    return first_where(source.entries, [&](const Entry& entry) {
        return entry.bridge && entry.naming == Entry::Read && means(entry, driver);
    });
}

bool needs_bridge(const Driver& driver) {
    const Experiment* as_cygwin = driver.experiment(Experiment::AsCygwin);
    return as_cygwin && !includes(as_cygwin->probe, driver.probe);
}

std::vector<Library> active_on_windows(const Facts& facts) {
    Library loader;
    loader.architecture = facts.host.architecture;
    std::vector<Library> active;
    for (const EntrySource& source : facts.sources)
        for (const Entry& entry : source.entries) {
            const bool is_app_package = entry.value && entry.value->name.empty();
            if (entry.value && !is_app_package && source.reading.architecture == loader.architecture &&
                !source.reading.holds_layers && entry.literal.kind == Library::Driver &&
                reaction_to(loader, source, entry) == Reaction::Loads)
                active.push_back(entry.literal);
        }
    return active;
}

bool meets_fatal_entry(const Facts& facts, const Loader& loader) {
    const auto has_one = [&](size_t index) {
        const EntrySource& source = facts.sources[index];
        return any_of(source.entries,
                      [&](const Entry& entry) { return is_harmful(reaction_to(loader.library, source, entry)); });
    };
    return any_of(loader.sources, has_one) || any_of(loader.layer_sources, has_one);
}

bool sees(const Facts& facts, const Loader& loader, const Driver& driver) {
    if (loader.probe.ending != Probe::NotRun)
        return includes(loader.probe, driver.probe);
    const Entry* bridged = nullptr;
    for (const size_t index : loader.sources)
        bridged = bridged ? bridged : bridge_entry_for(facts.sources[index], driver);
    if (bridged && bridged->bridge && bridged->bridge->probe.ending != Probe::NotRun &&
        !includes(bridged->bridge->probe, driver.probe))
        return false;
    return has(loaded_from(facts, loader, loader.sources), &driver) && !meets_fatal_entry(facts, loader) &&
           !why_rejected(loader.traits(), driver.probe) && (bridged || !loader.cygwin || !needs_bridge(driver)) &&
           (driver.probe.ending == Probe::NotRun || !driver.probe.platforms.empty());
}

bool any_device_usable(const Facts& facts) {
    const Loader* loader = default_loader(facts);
    if (!loader || loader->probe.ending != Probe::NotRun)
        return loader && loader->probe.works();
    return any_of(facts.drivers, [&](const Driver& driver) {
        return (driver.probe.ending == Probe::NotRun || driver.probe.works()) && sees(facts, *loader, driver);
    });
}

bool could_serve(const Driver& driver, const Gpu& gpu) {
    if (!driver.vendor || driver.standing == Driver::Leftover)
        return false;
    if (driver.vendor->kind == Vendor::AnyGpu && mesa_drivers_for(gpu.module).empty())
        return false;
    return driver.vendor->gpu_maker.empty() ? driver.vendor->kind == Vendor::AnyGpu
                                            : driver.vendor->gpu_maker == gpu.maker;
}

std::vector<const Driver*> drivers_serving(const Facts& facts, const Gpu& gpu) {
    std::vector<const Driver*> serving;
    for (const Driver& driver : facts.drivers)
        if (driver.standing != Driver::Leftover &&
            (has_device_at(facts, driver, gpu) || unaddressed_matches(driver, gpu) > 0))
            serving.push_back(&driver);
    return serving;
}

std::vector<const Gpu*> unserved_gpus(const Facts& facts, const Driver& driver) {
    std::vector<const Gpu*> gpus;
    for (const Gpu& gpu : facts.hardware.gpus)
        if (could_serve(driver, gpu) && drivers_serving(facts, gpu).empty())
            gpus.push_back(&gpu);
    return gpus;
}

std::string mesa_names_for(const std::vector<const Gpu*>& gpus) {
    Strings names;
    for (const Gpu* gpu : gpus)
        for (const std::string& name : mesa_drivers_for(gpu->module))
            add_once(names, name);
    return join(names, ",");
}

const Gpu* gpu_of(const Facts& facts, const Device& device) {
    const auto& gpus = facts.hardware.gpus;
    if (!device.pci_address.empty())
        return first_where(gpus, [&](const Gpu& gpu) { return is_at(facts, device, gpu); });
    const auto same_maker = [&](const Gpu& gpu) {
        return device.is_gpu() && gpu.pci_vendor == device.number("CL_DEVICE_VENDOR_ID");
    };
    return count_where(gpus, same_maker) == 1 ? first_where(gpus, same_maker) : nullptr;
}

} // namespace icd
