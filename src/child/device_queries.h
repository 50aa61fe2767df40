// Asks a platform for its devices and their properties, in the child.
#pragma once

#include "child/handshake.h"

namespace icd {

/// Tells the parent about a platform and its devices, and returns the devices. Runs in the child.
std::vector<cl_device_id> describe_platform(const OpenPlatform& platform, bool all_properties);

/// As `Device::is_of_type` has it.
bool has_type(const Calls& calls, cl_device_id device, uint64_t type);

} // namespace icd
