// Tries a repaired set of entries in a scratch directory, before anything is written.
#pragma once

#include "probe/job_maker.h"

namespace icd {

/// Asks a loader what it would list if exactly these names were registered, and were met in this order.
/// A loader that cannot be pointed at a directory is stood in for by loading the drivers together.
Probe try_together(const Facts& facts, const Loader& loader, const std::vector<const Driver*>& drivers,
                   const std::optional<KernelTask>& kernels = std::nullopt);

/// The same, with this layer between the program and the drivers.
Probe try_under_layer(const Facts& facts, const Loader& loader, const std::vector<const Driver*>& drivers,
                      const std::string& layer);

} // namespace icd
