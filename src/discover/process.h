// Describes icd-doctor's own process, which is the one examined unless an option says otherwise.
#pragma once

#include "model/process.h"

namespace icd {

/// With `root`, the folder of an image, it is a process that would start afresh in that image.
Process describe_own_process(const std::string& root = {});

/// Where a shell of that process would find this program. Empty if nowhere.
std::string find_program(const Process& process, const std::string& name);

/// Whether the mode lets this account read and write the file.
bool mode_admits(const FileInfo& info, unsigned user, const std::vector<unsigned>& groups);

} // namespace icd
