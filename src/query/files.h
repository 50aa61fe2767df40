// Says what was found out about a file that a driver missed.
#pragma once

#include "model/facts.h"

namespace icd {

/// Blank for one that was not sought.
const FileSearch& search_for(const Facts& facts, const std::string& file);

} // namespace icd
