// Lets a supervisor refuse each file that a child is about to map as code.
#pragma once

#include "os/posix/descriptor.h"
#include "os/process.h"

#include <set>

namespace icd::os {

/// Has the kernel stop a process and all that it starts before they map a library or run a program, until a guard in
/// the supervisor has seen the very file. So it holds however the dynamic linker came by that file.
/// Made before the fork; each side then calls its own half.
class CodeGate {
public:
    CodeGate();

    void close_on_worker();
    /// Returns whether the gate is in force. It needs Linux 5.5, /proc, and a sandbox that allows seccomp.
    bool take_over_in_supervisor();

    /// Readable while a process waits at the gate. Negative if there is no gate.
    int descriptor() const { return listener_.get(); }
    /// Lets that process through, or returns false and leaves it waiting to be killed.
    bool admit_next(const CodeGuard& guard);

private:
    bool admits(const std::string& link, const FileInfo& info, bool is_descriptor, const CodeGuard& guard);

    Descriptor workers_end_;
    Descriptor supervisors_end_;
    Descriptor listener_;
    std::set<FileId> admitted_;
};

} // namespace icd::os
