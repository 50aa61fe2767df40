// Holds what is known about one driver library, from its files and from probing it.
#pragma once

#include "model/library.h"
#include "model/trial.h"

namespace icd {

struct Vendor;

/// Where a driver would keep its compiled kernels, and what may keep it from doing so.
struct KernelCache {
    enum Obstacle {
        None,
        NotADirectory,
        ReadOnly,
        OwnedByRoot,
        NotWritable,
        EmptyVariable,
        SilentMount,
        Unreadable,
        LongPath
    };

    std::string variable;
    std::string directory;
    Obstacle obstacle = None;
    std::string obstacle_path;     ///< The part of its path that is in the way.
    std::string callers_obstacle;  ///< Under sudo, the part of the caller's own cache that belongs to root.
    std::string root_owned_folder; ///< One that root made in the user's cache, which only some kernels meet.
    bool exists = false;
    bool no_exec = false;
    bool full = false;
    bool no_linker = false;

    bool is_suspect() const { return obstacle != None || no_exec || full || no_linker; }
};

/// Where a driver comes from.
struct DriverOrigin {
    FoundBy found_by;
    std::string prefix;  ///< The conda environment or venv that holds it.
    std::string package; ///< Its folder in the DriverStore.
    std::string package_version;
    std::string release; ///< Where its files tell.
};

/// The names by which an entry could lead to it.
struct DriverNames {
    std::string real_directory; ///< Of the name under which it was found, which a link may set apart from the file.
    std::string lasting_name;   ///< What to write in an entry.
    std::string broken_link;    ///< A registered name under which it does not work, though it does under its own.
};

/// Who can read it, and who could replace it.
struct DriverAccess {
    std::optional<ClosedPath> closed; ///< The part of its path that shuts out ordinary users.
    std::optional<Distrust> distrust; ///< Set only where icd-doctor has root's rights.
    bool belongs_to_a_user = false;   ///< Root would distrust it. Found out without root's rights.
};

/// The other libraries that it needs.
struct DriverNeeds {
    std::vector<MissingDependency> missing;
    Strings missing_companions;  ///< Of those that its vendor's row says it opens itself. Damaged ones count.
    Strings false_companions;    ///< The paths of those whose file holds some other library.
    Strings shadowing_files;     ///< The dependencies that LD_LIBRARY_PATH supplies.
    Strings local_copies;        ///< Those that /usr/local supplies, though the system has them too.
    std::string own_cpp_runtime; ///< A libstdc++ other than the system's.
};

struct Driver {
    /// Why a driver that works may still be left unregistered.
    enum Standing {
        Regular,
        Simulator,
        Virtual,
        Leftover,  ///< Of a DriverStore package that no adapter uses.
        Companion, ///< Another library of its package is the one to register.
        Private,   ///< Of a conda environment or a venv.
    };

    std::string id;
    const Vendor* vendor = nullptr;
    Library library;
    std::string real_path;
    Standing standing = Regular;
    bool native = true;
    bool requested = false; ///< By --driver.
    DriverOrigin origin;
    DriverNames names;
    DriverAccess access;
    DriverNeeds needs;
    std::optional<KernelCache> cache;
    Probe probe;
    std::optional<Probe> passing_fault; ///< An earlier probe, whose failure did not come back.
    Experiments experiments;

    const std::string& path() const { return library.path; }
    /// Whether a run under sudo would miss or distrust it, unless `--driver` names it.
    bool must_be_named_to_root() const;
};

} // namespace icd
