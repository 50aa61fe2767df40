// Words the remedy for each kind of failure in a recording.
#pragma once

#include "causes/suspects.h"
#include "model/finding.h"

namespace icd {

/// Empty where the failure itself suggests nothing.
std::vector<Advice> remedy_for(const Facts& facts, const Recording& recording, const Suspect& suspect);
std::vector<Advice> remedy_for(const Location& wait);

} // namespace icd
