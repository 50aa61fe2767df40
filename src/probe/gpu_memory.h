// Finds how much of a GPU's memory is in use, and by which processes.
#pragma once

#include "model/facts.h"
#include "probe/job.h"

namespace icd {

/// Nothing where the system does not tell. `job` lends its rights to a child that asks the vendor's own library.
std::optional<GpuMemory> find_gpu_memory(const Facts& facts, const Job& job, const Gpu& gpu, const Device& device);

} // namespace icd
