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

/// It is the maker's own driver for that GPU.
bool is_dedicated_to(const Driver& driver, const Gpu& gpu);
/// Whether this listing of the driver's has a device for the GPU.
bool lists_gpu(const Facts& facts, const Driver& driver, const Probe& listing, const Gpu& gpu);
/// Windows has not started it, for another reason than a restart or a lack of drivers.
bool is_stopped(const Gpu& gpu);
/// Before the probes it lacked a module or a node that its driver provides when root runs it.
bool was_set_up_by_root(const Gpu& gpu);

} // namespace icd
