// Lets a supervisor refuse each file that a child is about to map as code.
#pragma once

#include "os/linux/code_judge.h"
#include "os/posix/descriptor.h"

namespace icd::os {

/// Has the kernel stop a process and all that it starts before they map a library or run a program, until a guard in
/// the supervisor has seen the very file. So it holds however the dynamic linker came by that file.
/// Made before the fork; each side then calls its own half.
class CodeGate {
public:
    explicit CodeGate(const CodeGuard& guard);

    /// It takes Linux 5.5, /proc, and a sandbox that allows a seccomp listener and has none of its own.
    /// This tries, so call it in a process that is about to exit.
    static bool can_be_installed();

    /// Throws Failure, so that no worker goes on unguarded.
    void install_in_worker();
    /// Returns false if the worker could not install it.
    bool take_over_in_supervisor();

    /// Readable while a process waits at the gate.
    int descriptor() const { return listener_.get(); }
    /// Lets that process through, or returns false and leaves it waiting to be killed.
    bool admit_next();

private:
    CodeJudge judge_;
    Descriptor workers_end_;
    Descriptor supervisors_end_;
    Descriptor listener_;
};

} // namespace icd::os
