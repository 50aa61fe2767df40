// Looks for a file that a driver missed, and asks the package manager about it.
#pragma once

#include "model/facts.h"

namespace icd {

/// `file` is a path, or a library's bare name. `driver` is the one that missed it, if that is known.
void look_up_file(Facts& facts, const std::string& file, const Driver* driver);

} // namespace icd
