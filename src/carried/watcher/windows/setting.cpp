// Reports the setting in which a process asks for OpenCL, and arranges to tell how it ends.

#include "carried/watcher/host.h"
#include "carried/watcher/windows/system.h"

#include <delayimp.h>

namespace icd::watcher {
namespace {

int64_t intern_variables(char* memory) {
    Writer list(memory, longest_field);
    wchar_t* block = GetEnvironmentStringsW();
    for (wchar_t* variable = block; variable && *variable; variable += lstrlenW(variable) + 1) {
        for (wchar_t* letter = variable; *letter && *letter != L'='; ++letter) // The block is a copy.
            *letter = *letter >= L'a' && *letter <= L'z' ? static_cast<wchar_t>(*letter - L'a' + L'A') : *letter;
        if (*variable != L'=') // These hold each drive's directory.
            list.add(intern(Utf8(variable).text())).add(" ");
    }
    FreeEnvironmentStringsW(block);
    return intern(memory);
}

int64_t intern_libraries(char* memory) {
    Writer list(memory, longest_field);
    each_module(
        [](HMODULE module, void* writer) {
            if (module != GetModuleHandleW(nullptr))
                static_cast<Writer*>(writer)->add(intern(Utf8(module).text())).add(" ");
        },
        &list);
    return intern(memory);
}

LONG CALLBACK note_fault(EXCEPTION_POINTERS* exception) {
    constexpr DWORD no_delayed_dll = 0xC06D007E;
    constexpr DWORD no_delayed_function = 0xC06D007F;
    static int64_t faults = 0;
    const EXCEPTION_RECORD& fault = *exception->ExceptionRecord;
    if (fault.ExceptionCode == no_delayed_dll || fault.ExceptionCode == no_delayed_function) {
        const auto* load =
            reinterpret_cast<const DelayLoadInfo*>(fault.ExceptionInformation[0]); // NOLINT(performance-no-int-to-ptr)
        const bool names_it = fault.ExceptionCode == no_delayed_function && load->dlp.fImportByName;
        report(Event::DelayedLoadFailed, {load->szDll, names_it ? load->dlp.szProcName : ""});
    }
    // Java and .NET fault in their own code as a matter of course, and that code is in no module.
    if (Module module =
            fault.ExceptionCode >> 28 == 0xC && fault.ExceptionCode != EXCEPTION_STACK_OVERFLOW && faults < 256
                ? module_at(fault.ExceptionAddress)
                : nullptr)
        report(Event::Faulted, {Utf8(static_cast<HMODULE>(const_cast<void*>(module))).text(), ++faults});
    return EXCEPTION_CONTINUE_SEARCH;
}

/// Through it icd-doctor learns how this process ends, whoever its parent is.
void hand_over_own_handle() {
    HANDLE doctor = OpenProcess(PROCESS_DUP_HANDLE, FALSE, record->owner);
    if (!doctor)
        return;
    if (HANDLE copy = nullptr; DuplicateHandle(GetCurrentProcess(), GetCurrentProcess(), doctor, &copy,
                                               PROCESS_QUERY_LIMITED_INFORMATION | SYNCHRONIZE, FALSE, 0))
        report(Event::Handed, {reinterpret_cast<intptr_t>(copy), int64_t{GetModuleHandleW(L"cygwin1.dll") != nullptr}});
    CloseHandle(doctor);
}

} // namespace

void report_setting(Moment moment, const void* loader) {
    char* memory = begin_moment(moment) ? map_memory(longest_field) : nullptr;
    if (!memory)
        return;
    const int64_t variables = intern_variables(memory);
    const int64_t libraries = intern_libraries(memory);
    auto* directory = reinterpret_cast<wchar_t*>(memory);
    GetCurrentDirectoryW(longest_field / sizeof(wchar_t), directory);
    report(Event::Setting, {static_cast<int64_t>(moment), Utf8(HMODULE{}).text(), Utf8(directory).text(),
                            loader ? Utf8(static_cast<HMODULE>(const_cast<void*>(module_at(loader)))).text() : "",
                            int64_t{process_id()}, int64_t{0}, int64_t{0}, variables, libraries});
    unmap_memory(memory, longest_field);
    hand_over_own_handle();
    static void* handler = nullptr;
    handler = handler ? handler : AddVectoredExceptionHandler(0, note_fault);
}

} // namespace icd::watcher
