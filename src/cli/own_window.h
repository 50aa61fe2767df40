// Serves a user who has started icd-doctor by a double-click on Windows.
#pragma once

#include "base/text.h"

#include <functional>

namespace icd {

/// The argument with which such a run starts itself again as an administrator.
constexpr const char* repair_in_window_flag = "--repair-in-own-window";

bool is_in_own_window(const Strings& arguments);

/// Scans, offers the repairs, and keeps the window open. `run` carries out one command line, and reports its errors.
int run_in_own_window(const Strings& arguments, const std::function<int(const Strings&)>& run);

} // namespace icd
