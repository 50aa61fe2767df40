// Builds a probe from a child's messages.
#pragma once

#include "child/messages.h"

namespace icd {

/// Builds a Probe from a child's bytes. A driver shares that process, so nothing in them is trusted.
class MessageReader {
public:
    static constexpr size_t most_bytes = 16 << 20;

    /// Returns true if the bytes begin a step.
    bool feed(std::string_view bytes);
    const Probe& probe() const { return probe_; }

private:
    void take(const Message& message);
    void take_listing(const Message& message);
    void take_observation(const Observation& seen);
    Recording& recording() { return probe_.recording ? *probe_.recording : probe_.recording.emplace(); }

    Probe probe_;
    std::string pending_;
    size_t total_ = 0;
    bool began_step_ = false;
};

} // namespace icd
