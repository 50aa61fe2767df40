// Says how far each device that programs are offered has been seen to work.
#pragma once

#include "model/facts.h"

namespace icd {

enum class DeviceState {
    Listed,   ///< No kernel was run at all: under --quick, or in an older snapshot.
    Untested, ///< Others were tested, and this one could not be.
    Failed,
    Usable,
};

/// Null if it got none. `position` counts the driver's devices, as `Probe::devices` does.
const DeviceTest* test_of(const Facts& facts, const Driver& driver, size_t position);
DeviceState state_after(const Facts& facts, const DeviceTest* test);

struct DeviceOnOffer {
    const Platform* platform;
    Device device; ///< With every property that its driver has given.
    DeviceState state;
};

/// What the default loader offers, or would by its rules.
std::vector<DeviceOnOffer> devices_on_offer(const Facts& facts);

} // namespace icd
