// Finds drivers among the facts, and says how each stands.
#pragma once

#include "knowledge/vendors.h"
#include "model/facts.h"

namespace icd {

/// By any of its names.
const Driver* driver_at(const Facts& facts, const std::string& path);
const Driver* driver_of(const Facts& facts, const Library& library);
/// The driver behind a platform in a loader's listing. Null if it cannot be told.
const Driver* driver_behind(const Facts& facts, const Platform& platform);
bool is_installed(const Facts& facts, const Vendor& vendor);
/// Another copy or version of the same driver.
bool is_copy_of(const Driver& a, const Driver& b);
size_t index_of(const Facts& facts, const Driver& driver);
size_t index_of(const Facts& facts, const Loader& loader);
/// It has a device, or could not be asked and is presumed to.
bool presumed_usable(const Facts& facts, const Driver& driver);

size_t index_of(const Facts& facts, const Gpu& gpu);
std::vector<const Driver*> drivers_at(const Facts& facts, const std::vector<size_t>& indices);

} // namespace icd
