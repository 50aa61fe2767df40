// Finds the drivers on the machine, registered or not.
#pragma once

#include "discover/system_view.h"

namespace icd {

/// Finds every driver, registered or not, and gives each its id. Throws UsageError for a --driver that is none.
void find_drivers(SystemView& view, const std::vector<Adapter>& adapters, Facts& facts);

} // namespace icd
