// Finds out what an error's number does not tell about a failed or waiting system call.
#pragma once

#include "base/observations.h"

namespace icd::os {

/// A mount's options show as a lack of rights, and a script's missing interpreter as a missing script.
void look_behind_error(FailedSystemCall& failed);

/// The other process that holds a lock on this file. Zero if the system names none.
uint64_t holder_of_lock(const std::string& path, uint64_t waiter);

} // namespace icd::os
