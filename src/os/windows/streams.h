// Opens what stands in for a file on Windows: a standard handle, a named pipe, the console or NUL.
#pragma once

#include "os/win32/api.h"

namespace icd::os {

/// Null if the path names no stream. `access` is GENERIC_READ or GENERIC_WRITE. Throws Failure.
Handle open_stream(const std::string& path, DWORD access);

} // namespace icd::os
