// Puts the watcher between any loader and each driver, by way of the driver's dispatch table.
#pragma once

#include "carried/watcher/host.h"

namespace icd::watcher {

/// Call it for each library that exports clGetExtensionFunctionAddress, with that function's address.
void watch_opencl_library(Module module, const char* path, const void* lookup_function);

/// What a program should call in place of this function of a loader's. Null for any other address.
void* replacement_for(const void* function);

} // namespace icd::watcher
