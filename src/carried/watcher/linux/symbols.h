// Reads and changes the dynamic linker's tables of what is loaded.
#pragma once

#include <link.h>

namespace icd::watcher {

/// The program itself, which heads the list. Null until the watcher has been relocated.
const link_map* first_object();
const link_map* own_object();
const char* path_of(const link_map* object);

/// Null if it does not export that.
void* address_in(const link_map& library, const char* name);
/// What the name would mean without the watcher.
void* next_definition(const char* name);
/// The part of the C library that defines it, whoever else does. Null where that is not glibc.
const link_map* c_library_with(const char* name);

/// The name of the OpenCL loader that it is linked to, or null.
const char* loader_needed_by(const link_map& object);
/// Replaces the functions that it has bound already, where `replacement_for` gives another.
void rebind(const link_map& object, void* (*replacement_for)(const void*));

/// Keeps other threads from loading or unloading anything meanwhile. The work is told how many were ever unloaded.
void with_objects_held(void (*work)(unsigned long long unloads, void* data), void* data);

template <class Work>
void with_objects_held(Work work) {
    with_objects_held([](unsigned long long unloads, void* data) { (*static_cast<Work*>(data))(unloads); }, &work);
}

} // namespace icd::watcher
