// Carries the watcher into each process that this one starts.

#include "carried/watcher/windows/image.h"
#include "carried/watcher/windows/system.h"

namespace icd::watcher {
namespace {

using CreateUserProcess = LONG(HANDLE*, HANDLE*, ULONG, ULONG, void*, void*, ULONG, ULONG, void*, void*, void*);

CreateUserProcess* real_create_process = nullptr;
wchar_t own_path[1024];

/// A queued call runs once the program's own DLLs are loaded, and before its entry point.
void pass_on_to(HANDLE process, HANDLE thread) {
    wchar_t program[1024];
    if (DWORD length = sizeof program / sizeof *program; QueryFullProcessImageNameW(process, 0, program, &length))
        report_of(no_process, Event::Executed, {Utf8(program).text(), "", "", static_cast<int64_t>(Escape::None)});
    if (BOOL is_32_bit = FALSE; !IsWow64Process(process, &is_32_bit) || is_32_bit)
        return;
    void* path =
        VirtualAllocEx(process, nullptr, sizeof own_path, MEM_RESERVE | MEM_COMMIT | MEM_TOP_DOWN, PAGE_READWRITE);
    if (path && WriteProcessMemory(process, path, own_path, sizeof own_path, nullptr))
        QueueUserAPC(reinterpret_cast<PAPCFUNC>(reinterpret_cast<void*>(LoadLibraryW)), thread,
                     reinterpret_cast<ULONG_PTR>(path));
}

/// Every way of starting a program comes here, and the new thread is still suspended.
LONG create_process(HANDLE* process, HANDLE* thread, ULONG process_access, ULONG thread_access,
                    void* process_attributes, void* thread_attributes, ULONG process_flags, ULONG thread_flags,
                    void* parameters, void* info, void* list) {
    const LONG status = real_create_process(process, thread, process_access, thread_access, process_attributes,
                                            thread_attributes, process_flags, thread_flags, parameters, info, list);
    if (status >= 0 && *process && *thread)
        pass_on_to(*process, *thread);
    return status;
}

void replace_creation(CreateUserProcess* replacement, CreateUserProcess*& real) {
    for (HMODULE module : {base_library(), GetModuleHandleW(L"kernel32.dll")}) // Windows 7 has it in the second.
        stand_in(module, "NtCreateUserProcess", replacement, real);
}

} // namespace

void watch_launches() {
    GetModuleFileNameW(own_module, own_path, sizeof own_path / sizeof *own_path);
    replace_creation(create_process, real_create_process);
}

void stop_watching_launches() {
    CreateUserProcess* ours = nullptr;
    replace_creation(real_create_process, ours);
}

} // namespace icd::watcher
