// Tells the devices that may stand in for a file.
#pragma once

#include <string>

namespace icd::os {

/// Judged by its real path, since merely opening another device, such as a watchdog, can set it off.
bool is_terminal_or_null(const std::string& real_path);

} // namespace icd::os
