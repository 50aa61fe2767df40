// Holds what is known about one loader, and about the variables that point it at entries.
#pragma once

#include "model/entry_source.h"
#include "model/trial.h"

namespace icd {

/// The smallest set of drivers with which a loader fails.
struct Conflict {
    std::vector<size_t> drivers;
    Probe probe;
};

struct LayerFailure {
    std::string entry_path;
    std::string library;
    Probe probe;
};

struct Loader {
    Library library;
    bool is_default = false;
    FoundBy found_by;
    std::optional<CygwinTree> cygwin;
    std::vector<size_t> own_sources; ///< What it reads when no variable is set.
    std::vector<size_t> sources;     ///< What it reads now.
    std::vector<size_t> layer_sources;

    std::optional<Distrust> distrust; ///< Of it, or of something that it would load.
    bool replaceable = false;         ///< The distrust is of the loader itself.
    Probe probe;
    std::optional<Probe> without_variables;
    std::optional<Conflict> conflict;
    std::vector<LayerFailure> layer_failures;
    Experiments experiments; ///< On its conflict.

    const std::string& path() const { return library.path; }
    const LoaderTraits& traits() const { return library.traits; }
    /// Programs get it unasked, so its losses are errors.
    bool serves_ordinary_programs() const { return is_default || cygwin.has_value(); }
};

/// OCL_ICD_VENDORS or OPENCL_VENDOR_PATH.
struct PathVariable {
    enum Names { Nothing, Directory, EntryFile, LibraryFile };

    std::string name;
    std::string value;
    Names names = Nothing;
    std::optional<size_t> source;
    Flaws flaws;
    Strings meant; ///< The directories that it would name once cleaned, or split at its separators.
};

} // namespace icd
