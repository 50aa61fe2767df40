// Asks the package manager about files, offline and without changing anything.
#pragma once

#include "model/facts.h"
#include "model/finding.h"
#include "model/verification.h"

namespace icd {

/// Notes in the facts which package holds or supplies this path, or a library of this bare name.
void ask_for_owner(Facts& facts, const std::string& file);

/// The same for each entry that names nothing, which a removed package may have left.
void ask_about_dead_entries(Facts& facts);
/// The paths in installed packages that end in this name. Only dpkg can be asked so.
Strings packaged_files_called(const Facts& facts, const std::string& name);
/// Images delete apt's, which then knows no package at all.
bool has_package_lists();
/// What installing it would do. Nothing where that cannot be asked.
std::optional<PackageOffer> offer_of(const Facts& facts, const std::string& package);
/// Notes what installing each advised package would do. Returns whether it learned anything.
bool ask_about_advised_packages(Facts& facts, const Findings& findings);

} // namespace icd
