#pragma once

#include "discover/site.h"

namespace icd {

/// Finds the loaders that programs here would get, the default one first. Throws UsageError for a bad --app.
void find_loaders(Site& site, Facts& facts);

} // namespace icd
