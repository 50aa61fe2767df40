#pragma once

#include "model/facts.h"
#include "model/sdk.h"

namespace icd {

/// Builds a small program with the advised flags, and runs it where that is safe. `compiler` may be empty.
TrialBuild try_building(const Facts& facts, const Sdk& sdk, const std::string& compiler);

} // namespace icd
