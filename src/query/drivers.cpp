#include "query/drivers.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "query/entries.h"

namespace icd {
namespace {

Strings platform_names(const Driver& driver) {
    return mapped(driver.probe.platforms, [](const Platform& platform) { return platform.name; });
}

} // namespace

const Driver* driver_at(const Facts& facts, const std::string& path) {
    return first_where(facts.drivers,
                       [&](const Driver& d) { return same_path(d.real_path, path) || same_path(d.path(), path); });
}

const Driver* driver_of(const Facts& facts, const Library& library) {
    if (library.kind != Library::Driver)
        return nullptr;
    return first_where(facts.drivers, [&](const Driver& driver) { return driver.library.id == library.id; });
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

bool presumed_usable(const Facts& facts, const Driver& driver) {
    if (driver.probe.ending != Probe::NotRun)
        return driver.probe.works();
    return driver.native && driver.needs.missing.empty() && (facts.host.offline || driver.library.needs_cygwin);
}

size_t index_of(const Facts& facts, const Gpu& gpu) {
    return static_cast<size_t>(&gpu - facts.hardware.gpus.data());
}

std::vector<const Driver*> drivers_at(const Facts& facts, const std::vector<size_t>& indices) {
    return mapped(indices, [&](size_t index) { return &facts.drivers[index]; });
}

} // namespace icd
