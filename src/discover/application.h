#pragma once

#include "discover/site.h"

namespace icd {

/// The loader that `--app`'s program, script, library or Python package would get. Throws UsageError for anything else.
Library loader_of_app(Site& site, const std::string& usual_name);

} // namespace icd
