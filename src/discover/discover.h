#pragma once

#include "model/facts.h"

namespace icd {

/// Finds loaders, entries, drivers and hardware, and runs none of them.
Facts discover(const Request& request);

} // namespace icd
