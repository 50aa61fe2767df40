// Declares the means of watching a process, and of asking the kernel about a device.
#pragma once

#include "base/observations.h"
#include "base/text.h"

#include <functional>

namespace icd::os {

using Observer = std::function<void(const Observation&)>;

/// The library that is loaded into watched processes. Empty in a build for musl, since it relies on glibc's linker.
std::string watcher_image();

struct DeviceNumber {
    unsigned major_number;
    unsigned minor_number;
};

/// Nothing for what is no character device.
std::optional<DeviceNumber> device_number(const std::string& path);

/// The warnings, errors and refusals in a kmsg device, oldest first. Empty where it may not be read.
Strings kernel_complaints(const std::string& kmsg);

} // namespace icd::os
