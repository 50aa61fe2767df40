// Declares what the Windows and Cygwin builds share in loading a DLL.
#pragma once

#include "os/library.h"
#include "os/observer.h"
#include "os/process.h"
#include "os/win32/api.h"

namespace icd::os {

/// As Windows' own loader opens a driver: its folder is searched for its imports.
SharedLibrary load_as_windows(const std::string& path);

Termination end_with_code(DWORD code);

/// From now on, the observer hears where this process faults, and its debug output goes to standard error.
void watch_own_process(const Observer& observer);

/// In a watched process, the observer also hears of each DLL that this module fails to load.
void watch_loads_of(void* module);

} // namespace icd::os
