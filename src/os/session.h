// Tells how icd-doctor was started on Windows, and starts it again with an administrator's rights. Elsewhere there is
// nothing to tell.
#pragma once

#include "base/text.h"

namespace icd::os {

/// The name of the parent's program, in lower case and without ".exe".
std::string parent_program();

/// "remote" or "service". Empty at the console.
std::string session_kind();

/// Windows asks the user first. Returns false if that is refused, and otherwise once the run has ended.
bool run_elevated(const std::string& argument);

} // namespace icd::os
