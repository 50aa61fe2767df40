// Describes the atomic, reversible steps into which repairs are turned.
#pragma once

#include "base/host_types.h"
#include "model/repair.h"

namespace icd {

/// All that there is to one file, directory, registry key or registry value.
struct ItemState {
    enum Kind { Absent, File, Link, Directory, Key, Value, Other };

    Kind kind = Absent;
    std::string bytes = {}; ///< A file's content, a link's target, a value's data.
    unsigned mode = 0;      ///< For a value, its type.
    std::optional<unsigned> owner = {};
    std::optional<unsigned> group = {};
    std::optional<Attributes> attributes = {}; ///< Nothing leaves them to the system.
};

struct Edit {
    enum Kind { Replace, Rename, SetMode };

    Kind kind = Replace;
    std::string place; ///< The real directory, or the registry key.
    std::string name;
    ItemState before;
    ItemState after;
    std::string new_name = {};
    std::string reason = {};

    bool in_registry() const { return starts_with(place, "HKLM\\"); }
    std::string path() const;
    Edit reversed() const;
};

/// A change that another program makes for us.
struct Action {
    enum Kind { JoinGroup, InstallPackage, LoadModule, ReloadUnits };

    Kind kind = JoinGroup;
    std::string subject;     ///< The group, the package or the module; or "--user" or "--system".
    std::string detail = {}; ///< The user, or the command that removes the package.
};

/// The edits of one repair, which stand or fall together.
struct Change {
    Repair repair;
    std::vector<Edit> edits;
};

using Plan = std::vector<Change>;

std::vector<Edit> edits_of(const Plan& plan);

} // namespace icd
