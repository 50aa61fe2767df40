// Ties GPUs to the drivers and devices that serve them.
#pragma once

#include "model/facts.h"

namespace icd {

/// Whether this driver is of a kind that could serve the GPU.
bool could_serve(const Driver& driver, const Gpu& gpu);
/// The drivers that offer a device for this GPU.
std::vector<const Driver*> drivers_serving(const Facts& facts, const Gpu& gpu);
/// Those that it could serve, and no driver does.
std::vector<const Gpu*> unserved_gpus(const Facts& facts, const Driver& driver);
/// The value of Mesa's variable that turns these GPUs on.
std::string mesa_names_for(const std::vector<const Gpu*>& gpus);
const Gpu* gpu_of(const Facts& facts, const Device& device);

} // namespace icd
