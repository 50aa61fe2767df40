// Declares what the watcher needs of the system that it runs on.
#pragma once

#include "carried/watcher/record.h"

namespace icd::watcher {

/// A loaded program or library.
using Module = const void*;

uint32_t process_id();
uintptr_t thread_identity();

/// Zeroed memory that does not come from the program's allocator. Null if there is none.
char* map_memory(size_t size);
void unmap_memory(char* memory, size_t size);
bool make_writable(const void* address);

Module module_at(const void* address);
/// Makes every later lookup of an exported function give `replacement`, and returns what it gave before. Null if the
/// module has no such function.
void* redirect(Module module, const char* name, void* replacement);

/// `loader` is an address in the loader's code, if one has been called. Only the first call for a moment reports.
void report_setting(Moment moment, const void* loader = nullptr);

} // namespace icd::watcher
