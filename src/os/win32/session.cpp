#include "os/session.h"
#include "os/system.h"
#include "os/win32/api.h"

#include <shellapi.h>
#include <tlhelp32.h>

namespace icd::os {

std::string parent_program() {
    const Handle processes = owned(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0));
    const auto entry_of = [&](DWORD id) {
        PROCESSENTRY32W entry{};
        entry.dwSize = sizeof entry;
        for (BOOL more = Process32FirstW(processes.get(), &entry); more; more = Process32NextW(processes.get(), &entry))
            if (entry.th32ProcessID == id)
                return entry;
        return PROCESSENTRY32W{};
    };
    const std::string name = lower(narrow(entry_of(entry_of(GetCurrentProcessId()).th32ParentProcessID).szExeFile));
    return name.substr(0, name.rfind(".exe"));
}

std::string session_kind() {
    if (DWORD session = 1; ProcessIdToSessionId(GetCurrentProcessId(), &session) && session == 0)
        return "service";
    return GetSystemMetrics(SM_REMOTESESSION) != 0 ? "remote" : "";
}

bool run_elevated(const std::string& argument) {
    const std::wstring program = wide(to_windows_path(executable_path()));
    const std::wstring parameters = wide(argument);
    SHELLEXECUTEINFOW request{};
    request.cbSize = sizeof request;
    request.fMask = SEE_MASK_NOCLOSEPROCESS | SEE_MASK_NOASYNC;
    request.lpVerb = L"runas";
    request.lpFile = program.c_str();
    request.lpParameters = parameters.c_str();
    request.nShow = SW_SHOWNORMAL;
    if (!ShellExecuteExW(&request))
        return false;
    WaitForSingleObject(owned(request.hProcess).get(), INFINITE);
    return true;
}

} // namespace icd::os
