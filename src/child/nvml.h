// Asks NVIDIA's management library about a GPU's memory, and who holds it.
#pragma once

#include "model/recording.h"

namespace icd {

/// `library` has NVML's interface, and `address` is the GPU's on PCI.
std::optional<GpuMemory> ask_management_library(const std::string& library, const std::string& address);

} // namespace icd
