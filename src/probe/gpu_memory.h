// Finds how much of a GPU's memory is in use, and by which processes.
#pragma once

#include "model/facts.h"
#include "probe/job.h"

#include <functional>

namespace icd {

/// Nothing where the system does not tell. `job` lends its rights to a child that asks the vendor's own library.
std::optional<GpuMemory> find_gpu_memory(const Facts& facts, const Job& job, const Gpu& gpu, const Device& device);

/// Runs `measure`, and gives each of its tests the limit of its GPU's memory. That is asked meanwhile, since NVIDIA's
/// library is slow to start.
Verification with_memory_limits(const Facts& facts, const std::function<Verification()>& measure);

} // namespace icd
