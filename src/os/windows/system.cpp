#include "os/system.h"

#include "base/paths.h"
#include "os/memory.h"
#include "os/win32/api.h"

#include <shellapi.h>

namespace icd::os {
namespace {

/// The text that `fill(buffer, capacity)` writes.
template <class Fill>
std::string filled(Fill fill) {
    std::wstring buffer(32768, L'\0');
    fill(buffer.data(), static_cast<DWORD>(buffer.size()));
    return narrow(buffer.substr(0, buffer.find(L'\0')));
}

} // namespace

Family family() {
    return Family::Windows;
}

Strings arguments(int /*count*/, char** /*values*/) {
    int count = 0;
    wchar_t** values = CommandLineToArgvW(GetCommandLineW(), &count);
    Strings result;
    for (int i = 1; i < count; ++i)
        result.push_back(narrow(values[i]));
    LocalFree(values);
    return result;
}

Environment environment() {
    Environment variables;
    wchar_t* block = GetEnvironmentStringsW();
    for (const wchar_t* entry = block; *entry; entry += wcslen(entry) + 1) {
        const std::wstring_view text = entry;
        const size_t equals = text.find(L'=', 1); // The names that hold each drive's directory begin with one.
        if (equals == std::wstring_view::npos)
            continue;
        std::wstring name(text.substr(0, equals));
        CharUpperW(name.data());
        variables.emplace(narrow(name), narrow(text.substr(equals + 1)));
    }
    FreeEnvironmentStringsW(block);
    return variables;
}

void set_variable(const std::string& name, const std::optional<std::string>& value) {
    SetEnvironmentVariableW(wide(name).c_str(), value ? wide(*value).c_str() : nullptr);
}

std::string executable_path() {
    return filled([](wchar_t* buffer, DWORD size) { GetModuleFileNameW(nullptr, buffer, size); });
}

std::string host_name() {
    return filled([](wchar_t* buffer, DWORD size) { GetComputerNameExW(ComputerNameDnsHostname, buffer, &size); });
}

std::string kernel_name() {
    OSVERSIONINFOW version{};
    version.dwOSVersionInfoSize = sizeof version;
    if (const auto get = optional_function<LONG WINAPI(OSVERSIONINFOW*)>(L"ntdll.dll", "RtlGetVersion"))
        get(&version);
    const auto wine = optional_function<const char*()>(L"ntdll.dll", "wine_get_version");
    return format("Windows {}.{}.{}{}", version.dwMajorVersion, version.dwMinorVersion, version.dwBuildNumber,
                  wine ? format(" (Wine {})", wine()) : "");
}

Strings temporary_places() {
    return {normalized(filled([](wchar_t* buffer, DWORD size) { GetTempPathW(size, buffer); }))};
}

uint64_t available_memory() {
    MEMORYSTATUSEX memory{};
    memory.dwLength = sizeof memory;
    return GlobalMemoryStatusEx(&memory) ? memory.ullAvailPhys : UINT64_MAX;
}

std::string from_windows_path(const std::string& path) {
    return path;
}

std::string to_windows_path(const std::string& path) {
    return path;
}

SystemString system_string(const std::string& path) {
    return wide(long_form(path));
}

std::string from_system_string(const SystemString& path) {
    const std::string text = narrow(path);
    return starts_with(text, R"(\\?\UNC\)") ? "\\" + text.substr(7) : text.substr(starts_with(text, R"(\\?\)") ? 4 : 0);
}

Account current_account() {
    Account account;
    account.name = filled([](wchar_t* buffer, DWORD size) { GetUserNameW(buffer, &size); });
    account.home = value_of(environment(), "USERPROFILE").value_or("");
    return account;
}

// Windows has no numbered accounts, and no sudo whose caller we could become.

unsigned user_id() {
    return 0;
}

std::optional<Account> find_account(unsigned /*id*/) {
    return std::nullopt;
}

std::optional<Account> find_person(const std::string& /*name*/) {
    return std::nullopt;
}

std::string login_shell(unsigned /*user*/) {
    return {};
}

std::vector<Account> list_people() {
    return {};
}

std::vector<unsigned> session_groups() {
    return {};
}

std::string group_name(unsigned id) {
    return std::to_string(id);
}

Limits limits() {
    return {};
}

Limits hard_limits() {
    return {};
}

void survive_file_size_limit() {}

void set_limits(const Limits& /*limits*/) {}

void become(const Account& account) {
    throw Failure(format("cannot switch to user {} on Windows", account.name));
}

} // namespace icd::os
