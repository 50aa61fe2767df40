// Windows lets a process hear its own exceptions and debug output, so a probe watches itself.

#include "os/observer.h"

#include "os/win32/api.h"
#include "os/win32/flavour.h"

#include <cstdio>
#include <map>

namespace icd::os {
namespace {

const Observer* own_observer = nullptr;

LONG CALLBACK on_exception(EXCEPTION_POINTERS* exception) {
    const EXCEPTION_RECORD& record = *exception->ExceptionRecord;
    if (record.ExceptionCode == static_cast<DWORD>(DBG_PRINTEXCEPTION_C) && record.NumberParameters >= 2) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): Windows passes the text's address as a number.
        std::fputs(reinterpret_cast<const char*>(record.ExceptionInformation[1]),
                   stderr); // NOLINT(performance-no-int-to-ptr)
        std::fflush(stderr);
    } else if (record.ExceptionCode >> 28 == 0xC) {
        (*own_observer)({.location = Location{module_at(record.ExceptionAddress)}});
    }
    return EXCEPTION_CONTINUE_SEARCH;
}

HMODULE load_watched(const std::wstring& name, DWORD flags, const void* caller) {
    HMODULE module = LoadLibraryExW(name.c_str(), nullptr, flags);
    const DWORD error = GetLastError();
    if (!module)
        (*own_observer)({.request = LibraryRequest{narrow(name), module_at(caller), true}});
    else if ((flags &
              (LOAD_LIBRARY_AS_DATAFILE | LOAD_LIBRARY_AS_IMAGE_RESOURCE | LOAD_LIBRARY_AS_DATAFILE_EXCLUSIVE)) == 0)
        watch_loads_of(module);
    SetLastError(error);
    return module;
}

std::wstring widened(const wchar_t* name) {
    return name ? name : L"";
}

std::wstring widened(const char* name) {
    std::wstring text(32768, L'\0');
    MultiByteToWideChar(CP_ACP, 0, name, -1, text.data(), static_cast<int>(text.size()));
    return text.substr(0, text.find(L'\0'));
}

template <class Character>
HMODULE WINAPI load(const Character* name) {
    return load_watched(widened(name), 0, __builtin_return_address(0));
}

template <class Character>
HMODULE WINAPI load_with_flags(const Character* name, HANDLE /*reserved*/, DWORD flags) {
    return load_watched(widened(name), flags, __builtin_return_address(0));
}

void replace_import(IMAGE_THUNK_DATA& slot, const std::string& name) {
    static const std::map<std::string, void*> replacements{
        {"LoadLibraryA", reinterpret_cast<void*>(load<char>)},
        {"LoadLibraryW", reinterpret_cast<void*>(load<wchar_t>)},
        {"LoadLibraryExA", reinterpret_cast<void*>(load_with_flags<char>)},
        {"LoadLibraryExW", reinterpret_cast<void*>(load_with_flags<wchar_t>)}};
    const auto found = replacements.find(name);
    if (DWORD before = 0;
        found != replacements.end() && VirtualProtect(&slot, sizeof slot, PAGE_EXECUTE_READWRITE, &before)) {
        slot.u1.Function = reinterpret_cast<uintptr_t>(found->second);
        VirtualProtect(&slot, sizeof slot, before, &before);
    }
}

} // namespace

void watch_own_process(const Observer& observer) {
    own_observer = new Observer(observer); // It must outlast every destructor.
    AddVectoredExceptionHandler(1, on_exception);
}

void watch_loads_of(void* module) {
    if (!own_observer || !module || module_at(module).empty() || module == GetModuleHandleW(L"kernel32.dll") ||
        module == GetModuleHandleW(nullptr))
        return;
    char* base = static_cast<char*>(module);
    const auto* headers = reinterpret_cast<IMAGE_NT_HEADERS*>(base + static_cast<IMAGE_DOS_HEADER*>(module)->e_lfanew);
    const DWORD table = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (auto* from = reinterpret_cast<IMAGE_IMPORT_DESCRIPTOR*>(base + table); table != 0 && from->Name != 0; ++from) {
        auto* slot = reinterpret_cast<IMAGE_THUNK_DATA*>(base + from->FirstThunk);
        auto* wanted = reinterpret_cast<IMAGE_THUNK_DATA*>(base + from->OriginalFirstThunk);
        for (; from->OriginalFirstThunk != 0 && wanted->u1.AddressOfData != 0; ++wanted, ++slot)
            if (!IMAGE_SNAP_BY_ORDINAL(wanted->u1.Ordinal))
                replace_import(*slot, base + wanted->u1.AddressOfData + offsetof(IMAGE_IMPORT_BY_NAME, Name));
    }
}

std::optional<DeviceNumber> device_number(const std::string& /*path*/) {
    return std::nullopt;
}

Strings kernel_complaints(const std::string& /*kmsg*/) {
    return {};
}

} // namespace icd::os
