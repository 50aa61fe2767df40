#include <array>
#include <windows.h>

#include "../host.h"

namespace fixture {
namespace {

std::wstring widened(const std::string& text) {
    std::wstring wide(text.size(), L'\0');
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), wide.data(),
                                    static_cast<int>(wide.size())));
    return wide;
}

} // namespace

std::string own_path() {
    HMODULE self = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, reinterpret_cast<LPCWSTR>(&own_path), &self);
    std::array<wchar_t, 2048> wide{};
    std::array<char, 8192> path{};
    GetModuleFileNameW(self, wide.data(), wide.size());
    WideCharToMultiByte(CP_UTF8, 0, wide.data(), -1, path.data(), path.size(), nullptr, nullptr);
    return path.data();
}

std::FILE* open_for_reading(const std::string& path) {
    return _wfopen(widened(path.rfind(R"(\\?\)", 0) == 0 ? path : R"(\\?\)" + path).c_str(), L"rb");
}

bool is_loaded(const std::string& path) {
    return GetModuleHandleW(widened(path).c_str()) != nullptr;
}
bool can_write(const std::string& path) {
    return GetFileAttributesW(widened(path).c_str()) != INVALID_FILE_ATTRIBUTES;
}
void* open_library(const std::string& path) {
    return LoadLibraryExW(widened(path).c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
}
void* symbol_in(void* library, const char* name) {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

void sleep_for_ever() {
    for (;;)
        Sleep(1000);
}

void throw_uncaught() {
    RaiseException(0xE06D7363, EXCEPTION_NONCONTINUABLE, 0, nullptr);
}

bool take_system_step(const std::string& /*action*/, std::string argument) {
    OutputDebugStringA((argument += '\n').c_str());
    return true;
}

void leave_an_orphan() {
    STARTUPINFOA startup{};
    PROCESS_INFORMATION process{};
    std::string command = "cmd /c rem icd-orphan";
    CreateProcessA(nullptr, command.data(), nullptr, nullptr, TRUE, CREATE_SUSPENDED, nullptr, nullptr, &startup,
                   &process);
}

void* backend_function(const char* name, const std::string& /*cache*/) {
    return symbol_in(open_library(R"(C:\backend\opencl.dll)"), name);
}

} // namespace fixture
