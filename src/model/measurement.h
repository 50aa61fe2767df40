// Holds what the bandwidth kernels are asked to do on a device, and what comes of it.
#pragma once

#include "base/text.h"
#include "model/step.h"

namespace icd {

struct KernelTask {
    size_t device = 0;  ///< Counted over all the platforms that the child lists.
    bool quick = false; ///< A proof that it computes, with no regard for speed.
    uint64_t buffer_bytes = 0;
    uint64_t repeats = 0;
    bool transfers = false;
    bool build_only = false;
    bool tiny = false;        ///< Only the one small kernel that scan runs.
    uint64_t device_type = 0; ///< Devices of other types are not tested. Zero for all.
};

/// Its size is for a device without a compiler, which gets a checked copy in place of the kernel.
constexpr KernelTask tiny_task{.buffer_bytes = 4096, .tiny = true};

/// One operation's speed, in decimal GB/s.
struct Rate {
    enum Timer { Events, HostClock };

    Operation operation = Operation::Read;
    double median = 0;
    double lowest = 0;
    double highest = 0;
    uint64_t bytes_counted = 0; ///< In one pass.
    Timer timer = Events;
    bool pinned = false; ///< Of a transfer's host memory.
};

inline bool is_transfer(const Rate& rate) {
    return moves_host_data(rate.operation);
}

struct KernelFault {
    enum Kind {
        CallFailed,
        BuildFailed,
        WrongWord,
        WrongSum,   ///< Of the read kernel.
        WrongCheck, ///< The kernel that checks disagrees with the host.
    };

    Kind kind = CallFailed;
    Step step = {}; ///< For wrong data, its operation is the one that produced them.
    std::string call = {};
    int error = 0;
    std::string build_log = {};
    uint64_t index = 0; ///< Of the word or the work-group,
    uint64_t count = 0; ///< among so many work-groups.
    uint32_t found = 0;
    uint32_t expected = 0;

    bool is_wrong_data() const { return kind == WrongWord || kind == WrongSum || kind == WrongCheck; }
};

struct Measurement {
    bool passed = false;
    std::optional<KernelFault> fault;
    uint64_t buffer_bytes = 0;
    uint64_t refused_bytes = 0; ///< The larger size for which the device had no room, if any.
    bool may_fit_in_cache = false;
    bool lacks_compiler = false; ///< So only its transfers were checked.
    uint64_t repeats = 0;
    std::vector<Rate> rates;

    bool has_wrong_data() const { return fault && fault->is_wrong_data(); }
};

} // namespace icd
