// Gathers what the table of causes asks for about each loss. It knows no cause by name.
#pragma once

#include "causes/loss.h"

namespace icd {

/// For each cause in turn, and each loss that is still open: makes the recording, looks up the files and runs the
/// trials. The results go into the facts and tests that the losses point into.
void investigate(Facts& facts, Losses open);

} // namespace icd
