#pragma once

#include "discover/site.h"

namespace icd {

/// Where this vendor's driver would keep its compiled kernels, and what may keep it from doing so.
std::optional<KernelCache> inspect_kernel_cache(const Site& site, const Vendor& vendor);

} // namespace icd
