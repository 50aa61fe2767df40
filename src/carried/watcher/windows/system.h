// Declares the parts of the watcher for Windows to each other.
#pragma once

#include "carried/watcher/report.h"

#include <windows.h>

namespace icd::watcher {

/// A wide text, or a module's path, in UTF-8.
class Utf8 {
public:
    explicit Utf8(const wchar_t* wide, int length = -1);
    explicit Utf8(HMODULE module);
    ~Utf8();
    Utf8(const Utf8&) = delete;

    const char* text() const { return text_ ? text_ : ""; }

private:
    void convert(const wchar_t* wide, int length);

    char* text_ = nullptr;
};

/// What follows `start` in `text`, whatever the letters' case. Null if it starts otherwise. Windows' own comparison may
/// use the buffer that holds the name which the program is loading.
template <class Letter>
const Letter* after(const Letter* text, const char* start) {
    for (; text && *start; ++start, ++text)
        if ((*text | 0x20) != (*start | 0x20) || *text == 0)
            return nullptr;
    return text;
}

extern HMODULE own_module;

/// Opens a file of the watcher's folder, and maps all of it. Null if there is none.
void* map_own_file(const char* name);

void each_module(void (*visit)(HMODULE, void* data), void* data = nullptr);

/// The module through which every program's requests reach ntdll.
HMODULE base_library();

void watch_launches();
void stop_watching_launches();
void watch_libraries();

void read_isolation();
/// If this is a loader, it will find only the drivers that `isolate` names.
void isolate_if_loader(HMODULE module);

} // namespace icd::watcher
