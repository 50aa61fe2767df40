// Reads a known program's own switches, and finds out which of them its release has.
#pragma once

#include "discover/disk.h"
#include "model/facts.h"

namespace icd {

/// `files` are the program's own and its libraries.
void read_program_settings(const Disk& disk, const Process& process, const Strings& files, const Strings& command,
                           Program& program);

} // namespace icd
