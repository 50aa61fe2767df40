// Gets the result of a piece of work back from another process.
#pragma once

#include "os/impersonation.h"
#include "os/posix/descriptor.h"

namespace icd::os {

/// Forks, and has the child call `start` with the channel for its answer. Throws what the work threw.
std::string await_answer(const std::function<void(int channel)>& start);
[[noreturn]] void give_answer(int channel, const Work& work);

/// Of icd-doctor, in memory. Another's files need not include ours, and nothing in them may get a way to write to ours.
Descriptor sealed_copy();

} // namespace icd::os
