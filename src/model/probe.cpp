#include "model/probe.h"

#include "base/ranges.h"

namespace icd {

size_t Probe::device_count() const {
    size_t count = 0;
    for (const Platform& platform : platforms)
        count += platform.devices.size();
    return count;
}

std::vector<Device> Probe::devices() const {
    std::vector<Device> all;
    for (const Platform& platform : platforms)
        append(all, platform.devices);
    return all;
}

bool Probe::offers_a_gpu() const {
    return any_of(platforms, [](const Platform& platform) {
        return any_of(platform.devices, [](const Device& device) { return device.is_gpu(); });
    });
}

bool lists_all_of(const Probe& listing, const Probe& driver) {
    const bool devices_matter = driver.device_count() > 0;
    const auto is_missing = [&](const Platform& wanted) {
        return (!devices_matter || !wanted.devices.empty()) && !any_of(listing.platforms, [&](const Platform& seen) {
                   return same_platform(seen, wanted) && seen.devices.size() >= wanted.devices.size();
               });
    };
    return listing.ending == Probe::Finished && !driver.platforms.empty() && !any_of(driver.platforms, is_missing);
}

} // namespace icd
