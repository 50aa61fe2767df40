#include "carried/watcher/windows/image.h"

#include "carried/watcher/host.h"

namespace icd::watcher {
namespace {

IMAGE_NT_HEADERS& headers_of(HMODULE module) {
    return *part_of<IMAGE_NT_HEADERS>(module, static_cast<size_t>(part_of<IMAGE_DOS_HEADER>(module, 0)->e_lfanew));
}

/// An export is an offset of 32 bits, so only code that lies shortly after its module can be one.
char* memory_after(HMODULE module) {
    constexpr size_t granule = 64 << 10;
    for (size_t offset = granule; offset < UINT32_MAX - granule; offset += granule) {
        MEMORY_BASIC_INFORMATION region;
        char* place = part_of<char>(module, offset);
        if (VirtualQuery(place, &region, sizeof region) == 0)
            break;
        if (region.State != MEM_FREE)
            offset += (region.RegionSize - 1) / granule * granule;
        else if (VirtualAlloc(place, 1, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE))
            return place;
    }
    return nullptr;
}

struct [[gnu::packed]] Jump {
    uint16_t opcode = 0x25ff; ///< jmp *0(%rip)
    uint32_t distance = 0;
    void* target;
};

} // namespace

void* table_of(HMODULE module, int directory) {
    const IMAGE_OPTIONAL_HEADER& header = headers_of(module).OptionalHeader;
    const DWORD offset =
        header.Magic == IMAGE_NT_OPTIONAL_HDR_MAGIC ? header.DataDirectory[directory].VirtualAddress : 0;
    return offset == 0 ? nullptr : part_of<void>(module, offset);
}

DWORD* export_slot(HMODULE module, const char* name) {
    const auto* table = static_cast<IMAGE_EXPORT_DIRECTORY*>(table_of(module, IMAGE_DIRECTORY_ENTRY_EXPORT));
    for (DWORD i = 0; table && i < table->NumberOfNames; ++i) {
        if (!equal(part_of<char>(module, part_of<DWORD>(module, table->AddressOfNames)[i]), name))
            continue;
        DWORD* slot =
            part_of<DWORD>(module, table->AddressOfFunctions) + part_of<WORD>(module, table->AddressOfNameOrdinals)[i];
        const IMAGE_DATA_DIRECTORY& bounds =
            headers_of(module).OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT];
        return *slot - bounds.VirtualAddress < bounds.Size ? nullptr : slot;
    }
    return nullptr;
}

bool holds_text(HMODULE module, const char* text) {
    const IMAGE_SECTION_HEADER* section = IMAGE_FIRST_SECTION(&headers_of(module));
    for (WORD i = 0; i < headers_of(module).FileHeader.NumberOfSections; ++i, ++section) {
        constexpr DWORD kinds = IMAGE_SCN_MEM_READ | IMAGE_SCN_MEM_EXECUTE | IMAGE_SCN_MEM_DISCARDABLE;
        const char* data = part_of<char>(module, section->VirtualAddress);
        const size_t size = (section->Characteristics & kinds) == IMAGE_SCN_MEM_READ ? section->Misc.VirtualSize : 0;
        for (size_t at = 0, length = length_of(text); at + length <= size; ++at)
            if (data[at] == *text && starts_with(data + at, text))
                return true;
    }
    return false;
}

void* redirect(Module module, const char* name, void* replacement) {
    auto* image = static_cast<HMODULE>(const_cast<void*>(module));
    DWORD* slot = export_slot(image, name);
    char* stub = slot ? memory_after(image) : nullptr;
    if (!stub)
        return nullptr;
    *reinterpret_cast<Jump*>(stub) = {.target = replacement};
    DWORD before = 0;
    VirtualProtect(stub, sizeof(Jump), PAGE_EXECUTE_READ, &before);
    void* real = part_of<void>(image, *slot);
    overwrite(*slot, static_cast<DWORD>(stub - part_of<char>(image, 0)));
    return real;
}

} // namespace icd::watcher
