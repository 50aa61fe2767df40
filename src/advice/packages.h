// Advises the distribution's own packages.
#pragma once

#include "knowledge/distributions.h"
#include "knowledge/vendors.h"
#include "model/finding.h"

namespace icd {

/// Of the loaded out-of-tree module, such as "580". Empty if there is none.
std::string running_branch(const Facts& facts);

/// `otherwise` is said where the distribution has no confirmed package.
std::vector<Advice> install_advice(const Facts& facts, const std::vector<Package>& packages,
                                   const std::string& otherwise, bool brings_a_module = false);
std::vector<Advice> install_advice(const Facts& facts, const Vendor& vendor, const std::string& otherwise);

/// Gets a missing or damaged file back. It advises a package only where one is known to hold the file.
std::vector<Advice> restore_advice(const Facts& facts, const std::string& file, bool exists);

} // namespace icd
