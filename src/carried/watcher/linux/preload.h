// Starts the watcher in a process, hides it from the program's variables, and lets it stand in for the C library.
#pragma once

#include "carried/watcher/linux/symbols.h"
#include "carried/watcher/text.h"

namespace icd::watcher {

/// Begins the definition of a function that the program calls in place of the C library's.
#define STAND_IN(Result, name, parameters)                                                                             \
    extern "C" [[gnu::visibility("default")]] Result stand_in_for_##name parameters asm(#name);                        \
    Result stand_in_for_##name parameters

/// The function that the program meant to call.
#define REAL(name) real_function<stand_in_for_##name>(#name)

template <auto& StandIn>
auto* real_function(const char* name) {
    static decltype(&StandIn) real = nullptr;
    if (!real)
        real = reinterpret_cast<decltype(real)>(next_definition(name));
    return real;
}

/// Another library's constructor may run before ours, so stand-ins call this too. False if there is no record.
bool start_watching();

/// Reports the libraries that were loaded since the last call, and watches those of OpenCL.
void catch_up();

/// The room that `with_preload` needs for these variables, in pointers.
size_t room_for_preload(char* const* variables);
/// The same variables, but that the watcher is preloaded.
char* const* with_preload(char* const* variables, char** room);

extern "C" char** process_variables asm("environ");

} // namespace icd::watcher
