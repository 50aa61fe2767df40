// Sees which DLLs a process loads, and which it fails to.

#include "carried/watcher/drivers.h"
#include "carried/watcher/windows/image.h"
#include "carried/watcher/windows/system.h"

#include <winternl.h>

namespace icd::watcher {
namespace {

/// A wheel renames its copy to opencl-HASH.dll.
bool is_loader_name(const char* path) {
    const char* name = path;
    for (; *path; ++path)
        name = *path == '\\' || *path == '/' ? path + 1 : name;
    const char* rest = after(name, "opencl");
    return rest && (*rest == '\0' || *rest == '.' || *rest == '-');
}

bool reports_own_loads() {
    return record->reports_all_loads || has_asked();
}

void take_note_of(HMODULE module, void* /*data*/) {
    const Utf8 path(module);
    if (reports_own_loads())
        report(Event::Mapped, {path.text()});
    else
        report_of(no_process, Event::Mapped, {path.text()});
    isolate_if_loader(module);
    if (const DWORD* lookup = export_slot(module, "clGetExtensionFunctionAddress");
        lookup && !record->reports_all_loads)
        watch_opencl_library(module, path.text(), part_of<void>(module, *lookup));
}

void take_note_of_user(HMODULE module, void* /*data*/) {
    const char* loader = nullptr;
    each_import(module, [&](const char* library, const char* /*function*/, void*& slot) {
        loader = is_loader_name(library) ? library : loader;
        if (void* replacement = loader == library ? replacement_for(slot) : nullptr)
            overwrite(slot, replacement);
    });
    if (!loader || reports_own_loads())
        return;
    report_setting(Moment::SeekingLoader);
    report(Event::SoughtLoader, {loader, Utf8(module).text(), 1});
}

struct LoadNotice {
    ULONG flags;
    const UNICODE_STRING* path;
    const UNICODE_STRING* name;
    HMODULE module;
};

/// Windows calls this before the DLL's own code runs.
void on_load(ULONG reason, const LoadNotice* notice, void* /*context*/) {
    constexpr ULONG loaded = 1;
    if (reason != loaded)
        return;
    take_note_of(notice->module, nullptr);
    take_note_of_user(notice->module, nullptr);
}

/// The nearest caller that is not Windows or the watcher.
HMODULE requester() {
    void* frames[8];
    const WORD count = RtlCaptureStackBackTrace(0, 8, frames, nullptr);
    for (WORD i = 0; i < count; ++i)
        if (Module module = module_at(frames[i]);
            module != own_module && module != base_library() && module != GetModuleHandleW(L"kernel32.dll"))
            return static_cast<HMODULE>(const_cast<void*>(module));
    return nullptr;
}

LONG (*real_load)(void*, void*, const UNICODE_STRING*, HMODULE*) = nullptr;

LONG load(void* search_path, void* flags, const UNICODE_STRING* wide_name, HMODULE* module) {
    const Utf8 name(wide_name->Buffer, wide_name->Length / 2);
    if (starts_with(name.text(), "api-ms-") ||
        starts_with(name.text(), "ext-ms-")) // Runtimes try many that are absent.
        return real_load(search_path, flags, wide_name, module);
    const Utf8 program(HMODULE{});
    if (has_asked()) {
        report(Event::Sought, {name.text(), Utf8(requester()).text()});
    } else if (is_loader_name(name.text())) {
        report_setting(Moment::SeekingLoader);
        report(Event::SoughtLoader, {name.text(), program.text(), int64_t{0}});
    }
    const LONG status = real_load(search_path, flags, wide_name, module);
    if (status >= 0 && has_asked()) // Its path may spell the name otherwise.
        report(Event::Mapped, {name.text()});
    else if (status < 0 && !has_asked())
        report_of(no_process, Event::Opened, {name.text(), program.text(), "", program.text()});
    return status;
}

} // namespace

void watch_libraries() {
    using Register = LONG(ULONG, decltype(on_load)*, void*, void**);
    void* cookie = nullptr;
    auto* address =
        reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "LdrRegisterDllNotification"));
    reinterpret_cast<Register*>(address)(0, on_load, nullptr, &cookie);
    each_module(take_note_of);
    each_module(take_note_of_user);
    if (!record->reports_all_loads)
        stand_in(base_library(), "LdrLoadDll", load, real_load);
}

} // namespace icd::watcher
