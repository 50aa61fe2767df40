// Decides when Ctrl-C and termination signals end this process: at once, unless it has something to clean up.
#pragma once

namespace icd::os {

/// While one exists, an interruption is only noted. The next wait throws Interrupted, which unwinds the stack.
class InterruptsDeferred {
public:
    InterruptsDeferred();
    ~InterruptsDeferred();
    InterruptsDeferred(const InterruptsDeferred&) = delete;
    InterruptsDeferred& operator=(const InterruptsDeferred&) = delete;
};

/// While one exists, not even a wait heeds an interruption: a write is being finished or reversed.
class InterruptsHeld : InterruptsDeferred {
public:
    InterruptsHeld();
    ~InterruptsHeld();
};

bool is_interrupted();
void throw_if_interrupted();
// Each system supplies these.

void catch_interrupts(bool wanted);
bool was_interruption_caught();
void forget_interruption();
/// Ends the process as the interruption would have, even one that was forgotten.
[[noreturn]] void exit_interrupted();

} // namespace icd::os
