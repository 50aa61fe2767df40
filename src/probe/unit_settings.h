// Reads a systemd unit's settings, and passes them on to a transient one.
#pragma once

#include "model/service.h"
#include "os/observer.h"

namespace icd {

/// From `systemctl show`. A property may have several lines.
using UnitSettings = std::multimap<std::string, std::string>;

UnitSettings parse_unit_settings(const std::string& shown);
/// Empty where there is no systemd to ask.
UnitSettings read_unit_settings(const std::string& unit, bool is_users_unit, double seconds);
std::string setting_of(const UnitSettings& settings, const std::string& name);

/// As NAME=value for systemd-run: those that bear on OpenCL, and differ from `defaults`. The label and the control
/// group's limits are left out, since they could keep icd-doctor itself from running.
Strings properties_to_copy(const UnitSettings& settings, const UnitSettings& defaults);

/// Nothing where every device is allowed.
std::optional<Strings> allowed_devices_in(const UnitSettings& settings);
/// `proc_devices` is the text of that file, in which DeviceAllow's groups are looked up.
bool allows(const Strings& allowed, os::DeviceNumber number, const std::string& proc_devices);

} // namespace icd
