#pragma once

#include "discover/site.h"

namespace icd {

/// Tells the packages in use from those that updates left behind, and reads each one's version.
void judge_packages(const Site& site, const std::vector<Adapter>& adapters, Facts& facts);

} // namespace icd
