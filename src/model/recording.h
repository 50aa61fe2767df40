// Holds what was seen when a failing driver was probed again and watched.
#pragma once

#include "base/observations.h"
#include "model/hardware.h"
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

    unsigned mode = 0666;
    unsigned group = 0;

    /// A node's name ends in its minor number, which a stale node may have lost too.
    unsigned right_minor() const {
        const std::string digits = path.substr(path.find_last_not_of("0123456789") + 1);
        return static_cast<unsigned>(parse_number(digits).value_or(ends_with(path, "nvidiactl") ? 255 : 0));
    }
    bool is_wrong() const { return right_major && *right_major != major_number; }
};

struct MemoryHolder {
    uint64_t process = 0;
    uint64_t bytes = 0; ///< Zero if the system does not tell.
    std::string name = {};
};

enum class Throttle { Power, Heat, Hardware, ClockSetting };

struct GpuMemory {
    uint64_t total = 0;
    uint64_t used = 0;
    std::vector<MemoryHolder> holders = {}; ///< The largest first.

    bool is_exclusive = false; ///< The GPU admits one process at a time.
    double peak_gbps = 0; ///< From the memory's highest clock and its width. Zero where the system does not give both.
    std::vector<Throttle> throttles = {};
    unsigned lanes = 0;      ///< Of its PCIe link now,
    unsigned most_lanes = 0; ///< and at best.

    bool is_full() const { return total > 0 && used > total / 10 * 9; }
    /// A container is not told who holds an exclusive GPU, but it sees their memory.
    bool is_taken() const { return is_full() || (is_exclusive && (!holders.empty() || used > uint64_t{1} << 30)); }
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
    std::vector<DeviceNode> tried_nodes; ///< Those that it failed to open.
    std::optional<GpuMemory> memory;
    // Only earlier releases filled these in. An experiment now holds the same.
    std::optional<Resource> cured_by_raising;
    std::optional<Resource> not_cured_by_raising;
};

} // namespace icd
