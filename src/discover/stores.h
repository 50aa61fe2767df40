#pragma once

#include "discover/site.h"

namespace icd {

/// Adds a directory of entries to the facts and returns its index. One directory is read once, whatever it is called.
/// `traits` says what the caller knows of it. Throws Failure past the limit of entries.
size_t add_directory_store(Site& site, Facts& facts, const std::string& path, const Store& traits = {});

/// Adds the libraries or the one entry that a variable names.
size_t add_list_store(Site& site, Facts& facts, const std::string& variable, const Strings& names,
                      const Store& traits = {});

/// The vendors directories of other systems and prefixes. Their entries lead to drivers that no walk would find.
void add_stray_stores(Site& site, Facts& facts);

/// Among entries that name one library, marks those that a package owns.
void mark_packaged_duplicates(const Site& site, Facts& facts);

} // namespace icd
