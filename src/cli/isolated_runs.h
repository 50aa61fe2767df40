// Runs a command with only some drivers, once or for each driver.
#pragma once

#include "cli/invocation.h"
#include "os/process.h"

namespace icd {

using Drivers = std::vector<const Driver*>;

/// The drivers, and the devices of them, that a program is to see.
struct Isolation {
    Drivers drivers;
    std::map<const Driver*, EnvironmentChanges> device_settings = {};
    bool is_ordered = false;

    Isolation only(const Driver* driver) const { return {{driver}, device_settings}; }
};

EnvironmentChanges variables_for(const Facts& facts, const Isolation& isolation, const std::string& directory);

/// The ids of registered drivers that may have a device and are not taken, each with the reason.
std::map<std::string, std::string> passed_over(const Facts& facts, const Drivers& taken);

/// These return the exit status.
int run_once(const Invocation& invocation, const Facts& facts, const Isolation& isolation);
int run_each(const Invocation& invocation, const Facts& facts, const Isolation& isolation);

} // namespace icd
