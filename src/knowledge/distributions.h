// Says how each distribution installs things, and what it calls OpenCL's own parts.
#pragma once

#include "base/text.h"

namespace icd {

/// How to ask a package manager, offline and read-only. Each command is followed by a path or a package's name.
struct PackageManager {
    Strings owner = {};    ///< Prints the name of the installed package that holds a file, even a deleted one.
    Strings version = {};  ///< Prints an installed package's version, as its last word.
    Strings supplier = {}; ///< Prints the name of any package that would bring the file.
    std::string_view reinstaller = {};
    Strings state = {}; ///< Prints "config-files" for a package that is removed but not purged.
    std::string_view purger = {};
    Strings simulation = {}; ///< Of installing, in apt's words.
};

/// Each command is followed by a package's name.
struct Installer {
    std::string_view command = {};
    std::string_view unattended = {}; ///< Asks nothing, and fails where it would remove another package.
    std::string_view remover = {};
    std::string_view index_updater = {}; ///< An image must run this first.
};

/// A system whose root is an image, and which installs otherwise than the distribution that it is made from.
struct Variant {
    std::string_view name;
    Strings identifiers;   ///< As os-release's ID has them,
    std::string_view mark; ///< or a file that shows it.
    Installer installer;
    std::string_view remark;
};

struct Distribution {
    std::string_view name = {}; ///< As os-release's ID has it,
    Strings aliases = {};       ///< or as these do, whatever their ID_LIKE says.
    Installer installer = {};
    std::string_view module_builder =
        {}; ///< Gets an out-of-tree module for the running kernel, where DKMS is not usual.

    bool sudo_searches_usr_local = false;
    PackageManager manager = {};
    bool is_declarative = false; ///< NixOS: remedies are options, not commands.
};

struct Package {
    std::string_view distribution = {};  ///< Empty for all that have no row of their own.
    std::string_view until = {};         ///< The last release of the distribution to which this row applies.
    std::string_view name = {};          ///< Empty where none is confirmed.
    std::string_view offers = {};        ///< The driver's release in it, where that is fixed.
    std::string_view remark = {};        ///< What to know before installing it, or in place of that.
    bool ends_in_module_version = false; ///< The kernel module's major version completes the name.
    std::string_view last_branch =
        {}; ///< The row applies only while the running module is of this branch or an older one.
    std::string_view beside_khronos = {}; ///< The name to use where the loader is Khronos's.
    std::string_view without_module = {}; ///< The command that chooses a version, where no module is loaded.
};

const Distribution* find_distribution(std::string_view name);
const std::vector<Variant>& variants();
const Variant* find_variant(std::string_view name);
/// Null where no command installs a package.
const Installer* installer_for(std::string_view distribution, std::string_view variant);
/// The name of a known distribution, from os-release's ID and ID_LIKE. Empty for the others.
std::string distribution_named(const Strings& identifiers);
/// The number of Debian's or Ubuntu's release, by which their derivatives are advised too. Empty if it is not known.
std::string release_named(const std::string& codename);
/// The first row that applies. An empty release counts as the newest.
const Package* package_for(const std::vector<Package>& packages, std::string_view distribution,
                           std::string_view release, std::string_view running_branch = {});

const std::vector<Package>& loader_packages();
const std::vector<Package>& header_packages();
const std::vector<Package>& link_library_packages();

} // namespace icd
