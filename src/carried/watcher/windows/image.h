// Reads and patches the import and export tables of a loaded DLL.
#pragma once

#include "carried/watcher/text.h"

#include <windows.h>

namespace icd::watcher {

template <class Part>
Part* part_of(HMODULE module, size_t offset) {
    return reinterpret_cast<Part*>(reinterpret_cast<char*>(module) + offset);
}

/// Null for a table that it lacks, and for a file of another word size.
void* table_of(HMODULE module, int directory);

/// Calls `visit(library, function, slot)` for each function that it imports by name.
template <class Visit>
void each_import(HMODULE module, Visit visit) {
    for (auto* from = static_cast<IMAGE_IMPORT_DESCRIPTOR*>(table_of(module, IMAGE_DIRECTORY_ENTRY_IMPORT));
         from && from->Name != 0; ++from) {
        void** slot = part_of<void*>(module, from->FirstThunk);
        for (auto* wanted = part_of<IMAGE_THUNK_DATA>(module, from->OriginalFirstThunk);
             from->OriginalFirstThunk != 0 && wanted->u1.AddressOfData != 0; ++wanted, ++slot)
            if (!IMAGE_SNAP_BY_ORDINAL(wanted->u1.Ordinal))
                visit(part_of<const char>(module, from->Name),
                      part_of<const char>(module, wanted->u1.AddressOfData + offsetof(IMAGE_IMPORT_BY_NAME, Name)),
                      *slot);
    }
}

/// Where the export table keeps this function's offset. Null if it has none, or forwards it.
DWORD* export_slot(HMODULE module, const char* name);

/// Whether its data holds this text.
bool holds_text(HMODULE module, const char* text);

/// Leaves the page's protection as it was.
template <class Value>
void overwrite(Value& place, Value value) {
    if (DWORD before = 0; VirtualProtect(&place, sizeof place, PAGE_EXECUTE_READWRITE, &before)) {
        place = value;
        VirtualProtect(&place, sizeof place, before, &before);
    }
}

/// Makes the module call `replacement` for this import, and keeps what it called before.
template <class Function>
void stand_in(HMODULE module, const char* name, Function* replacement, Function*& real) {
    each_import(module, [&](const char* /*library*/, const char* function, void*& slot) {
        if (equal(function, name)) {
            real = reinterpret_cast<Function*>(slot); // First, since another thread may call at once.
            overwrite(slot, reinterpret_cast<void*>(replacement));
        }
    });
}

} // namespace icd::watcher
