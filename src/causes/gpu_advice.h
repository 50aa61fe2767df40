// Words how to get a driver that serves a GPU, on this release of this distribution.
#pragma once

#include "causes/loss.h"
#include "knowledge/vendors.h"
#include "model/finding.h"

namespace icd {

std::string title_of(const Vendor& vendor);

/// The recommended route, and another that only -v shows.
std::vector<Advice> with_alternative(std::vector<Advice> route, std::vector<Advice> other,
                                     const std::string& heading = "Another way:");

/// `wrong` is an installed driver whose release does not serve it.
std::vector<Advice> ways_to_serve(const Facts& facts, const Gpu& gpu, const Driver* wrong);

/// Empty where Mesa has no driver for the GPU under its present kernel module.
std::vector<Advice> mesa_advice(const Facts& facts, const Gpu& gpu);

/// Says which kernel module the maker's own driver needs. Empty if the right one is bound.
std::string module_needed(const Gpu& gpu);
Advice newer_release_advice(const Facts& facts, const Driver& driver);
/// Adds a lead where the maker first lists this very model in a later release than the driver's.
void add_late_model_lead(const Facts& facts, const Gpu& gpu, const Driver& driver, Finding& finding);
/// Another driver for the GPU that this loss's driver fails on: an installed one that passed, or else Mesa's.
std::vector<Advice> other_driver_advice(const Facts& facts, const Loss& loss);

} // namespace icd
