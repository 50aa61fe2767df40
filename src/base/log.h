// Writes the log that `-v` shows.
#pragma once

#include "base/text.h"

namespace icd {

/// Sends the lines of `log_line` to standard error from now on.
void start_logging();
bool is_logging();
void log_line(std::string_view line);

} // namespace icd
