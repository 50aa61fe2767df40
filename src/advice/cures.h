// Turns a step of a cure into the command that makes it.
#pragma once

#include "model/finding.h"

namespace icd {

Advice advice_for(const Facts& facts, const Cure& cure, const std::string& text);

} // namespace icd
