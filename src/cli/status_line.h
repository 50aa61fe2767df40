// Shows on a terminal what is being waited for.
#pragma once

namespace icd {

/// From now on, if standard error is a terminal. The line is gone whenever nothing is under way.
void show_status_line();

} // namespace icd
