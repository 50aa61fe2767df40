// Is what a child process runs: it loads one driver or loader, and reports each step.
#pragma once

#include "base/text.h"

namespace icd {

/// The whole life of a child: the only process in which a driver or a loader is ever loaded.
int run_child(const Strings& arguments);

} // namespace icd
