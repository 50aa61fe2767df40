// Describes the service that is examined: a process that `--pid` names, a unit that `--unit` names, or the unit that
// icd-doctor itself runs in.
#pragma once

#include "model/hardware.h"

namespace icd {

struct Service {
    uint64_t process = 0; ///< Zero unless `--pid` named it.
    std::string name;
    std::string unit;
    bool is_users_unit = false;
    bool has_own_files = false;         ///< Its root directory is not ours.
    bool is_rootless = false;           ///< It has a user namespace of its own.
    std::string sandbox;                ///< One that only its ancestors show.
    Strings hardening;                  ///< The names of the unit's settings that are not at their defaults.
    std::vector<DeviceNode> host_nodes; ///< Those that its drivers need, as they are outside it.

    std::optional<Strings> allowed_devices; ///< DeviceAllow's paths and groups, where its policy refuses the rest.
    Strings refused_nodes;                  ///< Those of `host_nodes` that this list does not allow.
    bool shares_device_policy = false;      ///< The probes ran under it.

    // The probes ran without these.
    bool has_own_call_filter = false;
    std::string security_label;
    bool is_apparmor = false;
    Strings denials; ///< What the kernel's log says that this label was refused of a GPU or a driver.
    std::optional<uint64_t> most_tasks;
    std::optional<uint64_t> most_memory;
};

} // namespace icd
