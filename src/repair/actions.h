// Runs the system's own programs for a step, and reverses what they did.
#pragma once

#include "model/edit.h"

namespace icd {

/// Runs it on our terminal, with its output on standard error. Throws Failure unless it succeeds.
void run_system_program(Strings words);

/// What is already reversed is no error. A package stays, since others may have come to need it.
void reverse_action(const Action& action);
/// A sentence on what reversing it does. Empty where there is nothing to tell.
std::string describe_reversal(const Action& action);

} // namespace icd
