#include "query/devices.h"

#include "base/ranges.h"
#include "query/drivers.h"
#include "query/loaders.h"

namespace icd {
namespace {

std::vector<const Platform*> platforms_on_offer(const Facts& facts) {
    const Loader* loader = default_loader(facts);
    if (loader && loader->probe.ending == Probe::Finished)
        return mapped(loader->probe.platforms, [](const Platform& platform) { return &platform; });
    std::vector<const Platform*> platforms;
    for (const UsableDevice& predicted : usable_devices(facts))
        add_once(platforms, predicted.platform);
    return platforms;
}

} // namespace

const DeviceTest* test_of(const Facts& facts, const Driver& driver, size_t position) {
    size_t earlier = 0;
    return first_where(facts.tests, [&](const DeviceTest& test) {
        return test.driver == index_of(facts, driver) && earlier++ == position;
    });
}

DeviceState state_after(const Facts& facts, const DeviceTest* test) {
    if (test && test->has_failed())
        return DeviceState::Failed;
    if (test && test->has_passed() && !test->task.build_only)
        return DeviceState::Usable;
    const bool ran_kernels = any_of(facts.tests, [](const DeviceTest& each) { return !each.task.build_only; });
    return ran_kernels ? DeviceState::Untested : DeviceState::Listed;
}

std::vector<DeviceOnOffer> devices_on_offer(const Facts& facts) {
    std::vector<DeviceOnOffer> devices;
    std::map<const Driver*, size_t> counts;
    for (const Platform* platform : platforms_on_offer(facts)) {
        const Driver* driver = driver_behind(facts, *platform);
        const std::vector<Device> own = driver ? driver->probe.devices() : std::vector<Device>();
        for (Device device : platform->devices) {
            const DeviceTest* test = first_where(
                facts.tests, [&](const DeviceTest& each) { return each.loader && each.task.device == devices.size(); });
            if (!test && !own.empty()) // A loader may list a platform twice.
                test = test_of(facts, *driver, counts[driver]++ % own.size());
            if (const Device* fuller =
                    first_where(own, [&](const Device& each) { return is_same_device(each, device); }))
                device.properties.insert(fuller->properties.begin(), fuller->properties.end());
            devices.push_back({platform, device, state_after(facts, test)});
        }
    }
    return devices;
}

} // namespace icd
