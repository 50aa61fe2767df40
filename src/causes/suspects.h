// Tells the likely causes in a recording from its noise. A healthy driver fails dozens of calls.
#pragma once

#include "model/process.h"
#include "model/recording.h"

namespace icd {

/// A failed call or a failed load. It points into its recording.
struct Suspect {
    enum Weight {
        Weak,   ///< Drivers look for many such files, and do without them.
        Plain,  ///< Something is not there.
        Strong, ///< Something is broken or refused, or is known to be needed.
    };

    const FailedSystemCall* call = nullptr;
    const FailedLoad* load = nullptr;
    Weight weight = Weak;

    bool is_weak() const { return weight == Weak; }

    /// A node or a system-wide setting that is not there. Most are optional, but not the last one before a failure.
    bool is_absent_system_file() const;

    /// The path or the bare name of what is missing or damaged. Empty if it is about no file of a package.
    std::string file() const;
};

std::string file_lacking(const MissingDependency& missing);

bool is_about_a_node(const FailedSystemCall& call);

/// Whether it is of the kind that healthy drivers fail too.
bool is_noise(const FailedSystemCall& call);

/// Oldest first, without those that a later try made good.
std::vector<Suspect> suspects_in(const Recording& recording);

/// At most three, the likeliest first: by the kind of error, and by nearness to the failure.
std::vector<Suspect> leading_suspects(const Recording& recording);

/// Those that are not weak, and came after this call or load.
std::vector<Suspect> suspects_after(const Suspect& earlier, const Recording& recording);

/// What ran out, if that is why the call failed.
std::optional<Resource> resource_of(const FailedSystemCall& call);

/// The lowest limit on memory under which this call could have succeeded.
uint64_t bytes_needed(const FailedSystemCall& call);

/// The last call that ran out of something on which the process has a limit.
const FailedSystemCall* call_against_a_limit(const Process& process, const Recording& recording);

} // namespace icd
