// Describes a further probe that tests a guess, before it is run and after.
#pragma once

#include "model/probe.h"

namespace icd {

/// What to change in the probe that failed. It is only data: probe/ runs it.
struct Trial {
    std::string purpose; ///< Snapshots keep it, so it is never renamed.
    EnvironmentChanges changes = {};
    std::vector<Resource> raised = {};
    /// If it cures, the changes and limits are halved until none can be left out. If not, the changes are forgotten.
    bool is_narrowed = false;
    bool in_fresh_cache = false;
    bool without_program_libraries = false;
    bool without_label = false;
    Strings preloads = {};
    bool as_caller = false; ///< As the user who called sudo.
    bool as_cygwin = false; ///< Loaded as Cygwin's dlopen would.
    bool runs_a_kernel = false;
    bool asks_all_properties = false;
};

/// A trial that was run. One that cures a loss is kept only if the loss came back without it, and went again with it.
struct Experiment {
    std::string purpose = "Unhide"; ///< Snapshots leave this one out.
    EnvironmentChanges changes = {};
    Probe probe = {};
    std::vector<Resource> raised = {};
};

using Experiments = std::vector<Experiment>;

/// The first with this purpose. Null if there is none, or it could not be run.
const Experiment* find_experiment(const Experiments& experiments, std::string_view purpose);

/// The purposes of the trials that a working driver gets, in settings that other programs would give it.
namespace setting {
constexpr const char* in_cpp_program = "InCppProgram";
constexpr const char* as_caller = "AsCaller";
constexpr const char* as_cygwin = "AsCygwin";
constexpr const char* with_features = "Features";
constexpr const char* sanitized = "Sanitized";
constexpr const char* sanitized_with_option = "SanitizedWithOption";
} // namespace setting

} // namespace icd
