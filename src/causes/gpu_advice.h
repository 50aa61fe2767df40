// Words how to get a driver that serves a GPU, on this release of this distribution.
#pragma once

#include "knowledge/vendors.h"
#include "model/finding.h"

namespace icd {

std::string title_of(const Vendor& vendor);

/// `wrong` is an installed driver whose release does not serve it.
std::vector<Advice> ways_to_serve(const Facts& facts, const Gpu& gpu, const Driver* wrong);

/// Empty where Mesa has no driver for the GPU under its present kernel module.
std::vector<Advice> mesa_advice(const Facts& facts, const Gpu& gpu);

} // namespace icd
