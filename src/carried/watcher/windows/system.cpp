#include "carried/watcher/windows/system.h"

#include "carried/watcher/host.h"

#include <psapi.h>

namespace icd::watcher {
namespace {

constexpr int longest_path = 32768;

} // namespace

HMODULE own_module = nullptr;

uint32_t process_id() {
    return GetCurrentProcessId();
}

uintptr_t thread_identity() {
    return GetCurrentThreadId();
}

/// Cygwin's fork needs the low addresses as the parent had them.
char* map_memory(size_t size) {
    return static_cast<char*>(VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT | MEM_TOP_DOWN, PAGE_READWRITE));
}

void unmap_memory(char* memory, size_t /*size*/) {
    VirtualFree(memory, 0, MEM_RELEASE);
}

bool make_writable(const void* address) {
    MEMORY_BASIC_INFORMATION region;
    if (VirtualQuery(address, &region, sizeof region) == 0)
        return false;
    const bool is_code = (region.Protect & 0xf0) != 0;
    DWORD before = 0;
    return VirtualProtect(const_cast<void*>(address), sizeof address, is_code ? PAGE_EXECUTE_READWRITE : PAGE_READWRITE,
                          &before);
}

Module module_at(const void* address) {
    void* base = nullptr;
    return RtlPcToFileHeader(const_cast<void*>(address), &base);
}

Utf8::Utf8(const wchar_t* wide, int length) {
    convert(wide, length);
}

Utf8::Utf8(HMODULE module) {
    if (char* memory = map_memory(longest_path * sizeof(wchar_t))) {
        auto* path = reinterpret_cast<wchar_t*>(memory);
        convert(path, static_cast<int>(GetModuleFileNameW(module, path, longest_path)));
        unmap_memory(memory, 0);
    }
}

Utf8::~Utf8() {
    if (text_)
        unmap_memory(text_, 0);
}

void Utf8::convert(const wchar_t* wide, int length) {
    length = length < 0 ? lstrlenW(wide) : length;
    const int prefix = length > 6 && wide[0] == L'\\' && wide[2] == L'?' && wide[5] == L':' ? 4 : 0; // As in \\?\C:
    text_ = map_memory(3 * static_cast<size_t>(length) + 1);
    if (text_)
        WideCharToMultiByte(CP_UTF8, 0, wide + prefix, length - prefix, text_, 3 * length, nullptr, nullptr);
}

void* map_own_file(const char* name) {
    static wchar_t path[longest_path + MAX_PATH];
    DWORD length = GetModuleFileNameW(own_module, path, longest_path);
    while (length > 0 && path[length - 1] != L'\\')
        --length;
    do
        path[length++] = *name == '/' ? L'\\' : static_cast<wchar_t>(*name);
    while (*name++);
    HANDLE file =
        CreateFileW(path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                    OPEN_EXISTING, 0, nullptr);
    if (file == INVALID_HANDLE_VALUE)
        return nullptr;
    HANDLE section = CreateFileMappingW(file, nullptr, PAGE_READWRITE, 0, 0, nullptr);
    CloseHandle(file);
    if (!section)
        return nullptr;
    void* bytes = MapViewOfFile(section, FILE_MAP_WRITE, 0, 0, 0);
    CloseHandle(section);
    return bytes;
}

void each_module(void (*visit)(HMODULE, void*), void* data) {
    constexpr DWORD room = 4096 * sizeof(HMODULE);
    char* memory = map_memory(room);
    auto* modules = reinterpret_cast<HMODULE*>(memory);
    DWORD size = 0;
    if (!memory)
        return;
    K32EnumProcessModules(GetCurrentProcess(), modules, room, &size);
    for (DWORD i = 0; i < (size < room ? size : room) / sizeof(HMODULE); ++i)
        if (modules[i] != own_module)
            visit(modules[i], data);
    unmap_memory(memory, room);
}

HMODULE base_library() {
    return GetModuleHandleW(L"kernelbase.dll");
}

} // namespace icd::watcher
