// Holds an installed driver's release against the table of generations.
#pragma once

#include "knowledge/generations.h"
#include "model/facts.h"

namespace icd {

/// From its files or its package. Empty if neither tells.
std::string release_of(const Facts& facts, const Driver& driver);

/// Whether the table says that no release of this driver serves the GPU, or not the installed one.
bool is_unfit(const Facts& facts, const Driver& driver, const Gpu& gpu);

/// The maker's installed driver, where its release is why no driver offers this GPU. Null otherwise.
const Driver* driver_of_wrong_release(const Facts& facts, const Gpu& gpu);

/// The kernel modules with which the maker's own driver can serve it.
Strings modules_for(const Gpu& gpu);

/// "Meteor Lake", "RDNA 3.5 (gfx1150)".
std::string generation_phrase(const Gpu& gpu, const Generation& generation);

} // namespace icd
