// Holds how one run of `isolate --each` went.
#pragma once

#include "base/text.h"

namespace icd {

struct IsolatedRun {
    enum Outcome { Passed, Failed, Skipped };

    std::string driver;
    Outcome outcome = Skipped;
    std::string reason = {}; ///< How it failed and, where that was seen, why. Or why it was skipped.
    double seconds = 0;
    std::optional<int> status = {}; ///< Nothing unless it exited.
};

} // namespace icd
