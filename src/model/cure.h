// Holds the steps of a remedy that change the machine, as values. advice/ turns them into commands.
#pragma once

#include "model/limits.h"

#include <variant>

namespace icd {

struct SetVariable {
    std::string name;
    std::optional<std::string> value; ///< Nothing unsets it.
};

struct RaiseLimit {
    Resource resource;
};

struct JoinGroup {
    std::string user;
    std::string group;
};

struct LoadModule {
    std::string name;
};

struct InstallPackage {
    std::string name;
    bool is_reinstall = false;
    bool is_from_table = false; ///< Its name is ours, and was not found by way of a driver's words.
    bool brings_a_module = false;
};

struct RestartMachine {};

/// Lines for the [Service] section of a drop-in.
struct ConfigureUnit {
    Strings settings;
    std::string unit = {}; ///< Empty until all of a unit's settings have been gathered.
    bool is_users_unit = false;
};

struct AllowInFlatpak {
    std::string app;
    std::string option;
};

/// Changes to entries are Repairs, which `fix` carries out.
using Cure = std::variant<SetVariable, RaiseLimit, JoinGroup, LoadModule, InstallPackage, RestartMachine, ConfigureUnit,
                          AllowInFlatpak>;

} // namespace icd
