#pragma once

#include "model/opencl.h"

namespace icd {

// A child tells its story in lines of tab-separated fields, the first of which is the kind. Each line stands alone,
// so whatever was sent before a crash is kept.

std::string encode_message(const Strings& fields);
std::string encode_measurement(const Measurement& measurement);

/// Builds a Probe from a child's bytes. A driver shares that process, so nothing in them is trusted.
class MessageReader {
public:
    static constexpr size_t most_bytes = 16 << 20;

    /// Returns true if the bytes begin a step.
    bool feed(std::string_view bytes);
    const Probe& probe() const { return probe_; }

private:
    void take(const Strings& fields);
    void take_listing(const Strings& fields);
    void take_measurement(const Strings& fields);

    Probe probe_;
    std::string pending_;
    size_t total_ = 0;
    bool began_step_ = false;
};

} // namespace icd
