// Chooses the settings, other than the examined one, in which a driver that works must be tried too.
#pragma once

#include "model/facts.h"

namespace icd {

/// Empty on most machines: each setting is tried only where the facts give a reason to doubt it.
std::vector<Trial> trials_in_other_settings(const Facts& facts, const Driver& driver);

} // namespace icd
