// Finds what makes a loader fail or lose a driver: a variable, a layer, or a set of drivers.
#pragma once

#include "model/facts.h"

namespace icd {

void experiment_with_loaders(Facts& facts);

} // namespace icd
