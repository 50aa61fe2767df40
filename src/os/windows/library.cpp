#include "os/library.h"

#include "base/paths.h"
#include "os/system.h"
#include "os/win32/api.h"

namespace icd::os {

void* SharedLibrary::symbol(const char* name) const {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle), name));
}

SharedLibrary load_library(const std::string& path, Binding binding) {
    // Drivers compare their own path with the registry's, so only Cygwin's way and long paths get the \\?\ form.
    const bool as_cygwin = binding == Binding::Lazy;
    const std::wstring name = as_cygwin || path.size() >= MAX_PATH ? system_string(path) : wide(path);
    HMODULE module =
        LoadLibraryExW(name.c_str(), nullptr, as_cygwin || !is_absolute(path) ? 0 : LOAD_WITH_ALTERED_SEARCH_PATH);
    return {module, module ? "" : error_text(GetLastError())};
}

std::string module_at(const void* address) {
    HMODULE module = nullptr;
    if (!GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                            static_cast<const wchar_t*>(address), &module))
        return {};
    std::wstring path(32768, L'\0');
    path.resize(GetModuleFileNameW(module, path.data(), static_cast<DWORD>(path.size())));
    return lower(replace_all(narrow(path), R"(\\?\)", ""));
}

} // namespace icd::os
