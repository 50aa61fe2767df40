// The last word on a driver or a layer that cannot be loaded.
#pragma once

#include "model/finding.h"

namespace icd {

Finding describe_missing(const Facts& facts, const std::string& name, const Subject& subject,
                         const std::vector<MissingDependency>& missing);

} // namespace icd
