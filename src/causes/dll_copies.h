// Words for a program's own copy of a DLL.
#pragma once

#include "causes/findings.h"

namespace icd {

/// Compares it with the original, and says why the program gets it.
Details compare_copies(const Facts& facts, const DllCopy& copy);

Advice renaming_advice(const Facts& facts, const DllCopy& copy);

} // namespace icd
