// A loader of the Khronos line, as far as listing platforms goes. Callers reach the rest through the dispatch table.
#include "loader.h"

#include "host.h"

#include <CL/cl_icd.h>
#include <algorithm>

namespace {

bool withholds_unloadability(cl_platform_id platform) {
    constexpr cl_platform_info platform_unloadable = 0x0921;
    const auto info = (*reinterpret_cast<cl_icd_dispatch**>(platform))->clGetPlatformInfo;
    cl_bool is_unloadable = CL_FALSE;
    std::string extensions(4096, '\0');
    return info &&
           info(platform, CL_PLATFORM_EXTENSIONS, extensions.size(), extensions.data(), nullptr) == CL_SUCCESS &&
           extensions.find("cl_khr_icd_unloadable") != std::string::npos &&
           info(platform, platform_unloadable, sizeof is_unloadable, &is_unloadable, nullptr) != CL_SUCCESS;
}

} // namespace

EXPORT void* CL_API_CALL clGetExtensionFunctionAddress(const char* /*name*/) {
    return nullptr;
}

EXPORT cl_int CL_API_CALL clGetPlatformIDs(cl_uint room, cl_platform_id* ids, cl_uint* count) {
    using Lookup = void*(CL_API_CALL*)(const char*);
    std::vector<cl_platform_id> platforms;
    for (const std::string& name : fixture::registered_libraries()) {
        if (name.empty()) // The real ones find themselves, and wait on their own lock.
            fixture::sleep_for_ever();
        void* library = fixture::open_library(name);
        const auto lookup =
            reinterpret_cast<Lookup>(library ? fixture::symbol_in(library, "clGetExtensionFunctionAddress") : nullptr);
        const auto list = reinterpret_cast<decltype(cl_icd_dispatch::clGetPlatformIDs)>(
            lookup ? lookup("clIcdGetPlatformIDsKHR") : nullptr);
        cl_platform_id platform = nullptr;
        if (list && list(1, &platform, nullptr) == CL_SUCCESS && !withholds_unloadability(platform) &&
            std::count(platforms.begin(), platforms.end(), platform) == 0)
            platforms.push_back(platform);
    }
    for (const std::string& name : fixture::registered_layers())
        if (void* layer = fixture::open_library(name))
            reinterpret_cast<int (*)()>(fixture::symbol_in(layer, "clGetLayerInfo"))();
    std::copy_n(platforms.begin(), ids ? std::min<size_t>(room, platforms.size()) : 0, ids);
    if (count)
        *count = static_cast<cl_uint>(platforms.size());
    return platforms.empty() ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}
