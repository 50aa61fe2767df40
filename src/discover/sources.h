#pragma once

#include "discover/site.h"

namespace icd {

/// Reads what each loader reads: its own directory or keys, what variables put in their place, and its layers.
void read_loader_sources(Site& site, Facts& facts);

/// Finds the start-up files that set the variables that bear on OpenCL.
void find_variable_sources(const Site& site, Facts& facts);

} // namespace icd
