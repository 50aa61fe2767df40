// Tries again where a virus scanner or an indexer holds a file for a moment, and a rename or a removal fails meanwhile.
#pragma once

#include "base/stopwatch.h"
#include "os/win32/api.h"

namespace icd::os {

template <class Attempt>
bool patiently(Attempt attempt) {
    constexpr double most_seconds = 3;
    for (const Stopwatch waited; !attempt(); Sleep(50))
        if (const DWORD error = GetLastError();
            (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION) || waited.seconds() > most_seconds)
            return false;
    return true;
}

inline bool move_patiently(const std::wstring& from, const std::wstring& to, DWORD flags) {
    return patiently([&] { return MoveFileExW(from.c_str(), to.c_str(), flags | MOVEFILE_WRITE_THROUGH); });
}

} // namespace icd::os
