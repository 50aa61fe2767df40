// Windows' rules: each adapter's OpenCLDriverName, then the Vendors key.
#include <array>
#include <windows.h>

#include "../loader.h"

namespace {

std::string narrowed(const wchar_t* wide) {
    std::array<char, 8192> text{};
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text.data(), text.size(), nullptr, nullptr);
    return text.data();
}

} // namespace

// The real loader's strings are narrow, and icd-doctor knows it by them.
extern "C" __attribute__((used)) const char* const fixture_marks = "OpenCLDriverName";

std::vector<std::string> fixture::registered_libraries() {
    std::vector<std::string> names;
    std::array<wchar_t, 2048> name{};
    std::array<wchar_t, 2048> value{};
    HKEY key = nullptr;
    RegOpenKeyA(HKEY_LOCAL_MACHINE, R"(SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318})",
                &key);
    for (DWORD i = 0; RegEnumKeyW(key, i, name.data(), name.size()) == ERROR_SUCCESS; ++i)
        if (DWORD size = sizeof value;
            RegGetValueW(key, name.data(), L"OpenCLDriverName", RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ, nullptr,
                         value.data(), &size) == ERROR_SUCCESS)
            names.push_back(narrowed(value.data()));

    key = nullptr;
    RegOpenKeyA(HKEY_LOCAL_MACHINE, R"(SOFTWARE\Khronos\OpenCL\Vendors)", &key);
    for (DWORD i = 0;; ++i) {
        DWORD length = name.size();
        DWORD type = 0;
        DWORD disabled = 0;
        DWORD size = sizeof disabled;
        if (RegEnumValueW(key, i, name.data(), &length, nullptr, &type, reinterpret_cast<BYTE*>(&disabled), &size) !=
            ERROR_SUCCESS)
            return names;
        if (type == REG_DWORD && disabled == 0)
            names.push_back(narrowed(name.data()));
    }
}

std::vector<std::string> fixture::registered_layers() {
    return {};
}
