// Finds the drivers on the machine, registered or not.
#pragma once

#include "discover/walk.h"

namespace icd {

/// Finds every driver, registered or not, and gives each its id. Throws UsageError for a --driver that is none.
/// The walk has listed the usual places.
void find_drivers(SystemView& view, const std::vector<Adapter>& adapters, DriverWalk& walk, Facts& facts);

} // namespace icd
