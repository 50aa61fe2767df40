// Compares what the kernels left in a buffer with what they should have left.
#pragma once

#include "child/device_session.h"
#include "child/pattern.h"

#include <random>

namespace icd {

/// Checks every word of a buffer on the device, and a sample on the host. A mismatch throws Faulted.
class Checker {
public:
    Checker(DeviceSession& session, uint64_t largest_bytes);

    uint32_t random_word() { return static_cast<uint32_t>(random_()); }

    void check_buffer(Operation producer, const Buffer& buffer, uint64_t bytes, const Pattern& expected);
    /// Checks the results of the read kernel, which must have run on the buffer that was checked last.
    void check_sums(const Buffer& sums, uint32_t salt);
    void check_on_host(Operation producer, const uint32_t* words, uint64_t first, uint64_t count,
                       const Pattern& expected) const;

private:
    uint64_t group_words() const { return session_.shape().group_bytes(session_.shape().sum_run) / sizeof(uint32_t); }

    DeviceSession& session_;
    Buffer results_;
    std::vector<uint32_t> group_sums_;
    std::mt19937_64 random_;
};

} // namespace icd
