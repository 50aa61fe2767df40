// Runs the user's program once, watched, and examines the machine as that program met it.
#pragma once

#include "model/facts.h"
#include "os/process.h"

namespace icd {

/// The facts are not yet probed. Throws UsageError if the command cannot be started.
Facts trace_program(Request request, const Strings& command, const os::Attachment& attachment);

/// Where the program had trouble, adds what an ordinary one gets here.
void compare_with_ordinary_program(Facts& facts);

} // namespace icd
