// Reads what holds a process in, and takes it on where that is possible. Only Linux has any.
#pragma once

#include "base/host_types.h"

namespace icd::os {

/// `process` is its id, or "self".
Confinement confinement_of(const std::string& process);
Footprint own_footprint();

/// Puts this process under an AppArmor profile, for good. Throws Failure.
void take_label(const std::string& profile);
bool can_take_label(const std::string& profile);

/// A control group of our own with the same device policy as another process's. Joining that process's group would
/// count against its limits.
class DevicePolicyCopy {
public:
    explicit DevicePolicyCopy(uint64_t process);
    ~DevicePolicyCopy();
    DevicePolicyCopy(const DevicePolicyCopy&) = delete;

    /// False where the policy could not be read or copied, which takes root.
    bool is_faithful() const { return is_faithful_; }
    /// Moves the calling process there. Throws Failure.
    void join() const;

private:
    std::string group_;
    [[maybe_unused]] bool is_ours_ = false;
    bool is_faithful_ = false;
};

} // namespace icd::os
