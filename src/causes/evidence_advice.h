// Words the remedy for each kind of failure in a recording.
#pragma once

#include "causes/suspects.h"
#include "model/finding.h"

namespace icd {

/// Gets this file back, from its package where that is known.
std::vector<Advice> restore_advice(const Facts& facts, const std::string& file, bool exists);

/// For a library that this user may not read.
std::vector<Advice> opening_advice(const Facts& facts, const std::string& file);

/// Empty where the failure itself suggests nothing.
std::vector<Advice> remedy_for(const Facts& facts, const Suspect& suspect);
std::vector<Advice> remedy_for(const Location& wait);
std::vector<Advice> limit_advice(const Facts& facts, Resource resource);

} // namespace icd
