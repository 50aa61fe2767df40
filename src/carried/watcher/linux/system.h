// Reaches the kernel and the record without the C library, so that errno and the program's own wrappers stay untouched.
#pragma once

#include "carried/watcher/report.h"

#include <type_traits>

namespace icd::watcher {

long raw_system_call(long number, long a = 0, long b = 0, long c = 0, long d = 0, long e = 0, long f = 0);

/// Returns the negated errno on failure.
template <class... Arguments>
long system_call(long number, Arguments... arguments) {
    const auto as_word = [](auto argument) {
        if constexpr (std::is_pointer_v<decltype(argument)>)
            return reinterpret_cast<long>(argument);
        else
            return static_cast<long>(argument);
    };
    static_cast<void>(as_word);
    return raw_system_call(number, as_word(arguments)...);
}

/// Sets the protection of the page that holds this address.
bool protect(const void* address, int protection);

/// Finds the record beside the watcher's own file.
void open_record(const char* own_path);
/// Whether the next program would reach it too. A sandbox may have been given another /tmp.
Escape way_out_of_sight();

/// Says, while it still can, that this process of root's is about to become that user.
void note_account(uint32_t user);

const char* own_executable();

} // namespace icd::watcher
