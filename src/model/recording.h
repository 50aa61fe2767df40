// Holds what was seen when a failing driver was probed again and watched.
#pragma once

#include "base/observations.h"
#include "model/library.h"
#include "model/limits.h"

namespace icd {

constexpr size_t most_recorded_calls = 200; ///< Noise makes room first, and then the oldest.
constexpr size_t most_recorded_requests = 64;
constexpr size_t most_holders = 16;

/// A library that a driver opens itself, and why it did not load.
struct FailedLoad {
    std::string name;
    std::string path = {};                       ///< Empty if it was not found.
    bool is_empty = false;                       ///< Its file, or the damaged one that it needs, has no bytes.
    std::vector<MissingDependency> missing = {}; ///< Each chain begins with it.
    std::string error = {};                      ///< The system's words, where the files show no cause.
    bool is_needed = false;                      ///< Its vendor's row says so, or the driver's own words name it.
};

/// A device node, held against the kernel's list of drivers.
struct NodeNumber {
    std::string path;
    unsigned major_number = 0;
    unsigned minor_number = 0;
    std::string belongs_to = {};
    std::optional<unsigned> right_major = {};

    bool is_wrong() const { return right_major && *right_major != major_number; }
};

struct MemoryHolder {
    uint64_t process = 0;
    uint64_t bytes = 0; ///< Zero if the system does not tell.
    std::string name = {};
};

struct GpuMemory {
    uint64_t total = 0;
    uint64_t used = 0;
    std::vector<MemoryHolder> holders = {}; ///< The largest first.

    bool is_full() const { return total > 0 && used > total / 10 * 9; }
};

struct Recording {
    bool traced = false; ///< Its system calls could be seen.
    std::vector<FailedSystemCall> calls;
    std::vector<LibraryRequest> requests;
    std::vector<FailedLoad> loads;
    std::vector<Location> locations;
    std::string output; ///< With the vendor's debug switches on.
    Strings kernel_log;
    std::vector<NodeNumber> nodes;
    std::optional<GpuMemory> memory;
    std::optional<Resource> cured_by_raising; ///< With that limit raised, it did not fail.
    std::optional<Resource> not_cured_by_raising;
};

} // namespace icd
