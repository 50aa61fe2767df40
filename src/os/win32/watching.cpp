// Runs a program under the watcher, and tells how its processes ended.

#include "os/observer.h"
#include "os/process.h"
#include "os/system.h"
#include "os/win32/api.h"
#include "os/win32/flavour.h"

#include <iterator>

namespace icd::os {

std::string watcher_image() {
    static const unsigned char bytes[] = {
#include "windows_watcher.inc"
    };
    return {std::begin(bytes), std::end(bytes)};
}

Termination run_watched(const Command& command, Attachment attachment, const std::string& watcher) {
    // While it is loaded here, it puts itself into each child.
    const std::unique_ptr<HINSTANCE__, decltype(&FreeLibrary)> loaded(
        LoadLibraryW(wide(to_windows_path(watcher)).c_str()), FreeLibrary);
    if (!loaded)
        fail_with(GetLastError(), "load", watcher);
    attachment.awaits_all = true; // A launcher often ends before the program has started.
    return run_attached(command, attachment);
}

Termination end_with_code(DWORD code) {
    constexpr DWORD microsofts_throw = 0xE06D7363;
    constexpr DWORD gccs_throw = 0x20474343;
    static const std::map<DWORD, std::string> names{{0xC0000005, "access violation {}"},
                                                    {microsofts_throw, "uncaught C++ exception {}"},
                                                    {gccs_throw, "uncaught C++ exception {}"},
                                                    {0xC000007B, "Windows, for a DLL of the wrong kind ({})"},
                                                    {0xC0000135, "Windows, for want of a DLL ({})"},
                                                    {0xC0000139, "Windows, for want of a function ({})"},
                                                    {0xC000013A, "Ctrl-C ({})"}};
    if (code >> 28 != 0xC && code != static_cast<DWORD>(EXCEPTION_BREAKPOINT) && names.count(code) == 0)
        return {Termination::Exited, static_cast<int>(code), "", ""};
    return {Termination::Crashed, static_cast<int>(code),
            format(names.count(code) > 0 ? names.at(code) : "exception {}", format("0x{:08X}", code)), ""};
}

std::optional<Termination> end_of_process(uint64_t handle) {
    DWORD code = 0;
    const bool is_known = GetExitCodeProcess(ULongToHandle(static_cast<ULONG>(handle)), &code);
    return is_known && code != static_cast<DWORD>(STILL_ACTIVE) ? std::optional(end_with_code(code)) : std::nullopt;
}

unsigned record_owner() {
    return GetCurrentProcessId();
}

} // namespace icd::os
