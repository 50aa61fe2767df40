// Advises a known program's own switches.
#pragma once

#include "knowledge/programs.h"
#include "model/finding.h"

namespace icd {

/// Empty where the program has no such switch.
std::vector<Advice> switch_advice(const Facts& facts, const std::optional<ProgramSwitch>& setting,
                                  const std::string& filling);

} // namespace icd
