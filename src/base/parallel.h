// Runs independent jobs on several threads.
#pragma once

#include <cstddef>
#include <functional>

namespace icd {

/// Calls `task` for each index below `count`, on up to `width` threads. Rethrows the first exception once all stop.
void parallel_for(size_t count, size_t width, const std::function<void(size_t)>& task);

} // namespace icd
