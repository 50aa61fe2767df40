// A driver whose platform, devices and faults come from its settings.
#include "driver.h"

#include "host.h"
#include "settings.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <map>

namespace fixture {
namespace {

constexpr cl_device_info pci_bus_info = 0x410F;
constexpr uintptr_t icd2_tag = 0x4F50454E434C3331;
std::array<Handle, 8> devices;
Handle platform;

cl_int answer(const std::string& bytes, size_t size, void* value, size_t* needed) {
    if (needed)
        *needed = number_setting("answer_size", bytes.size());
    if (value && size < bytes.size())
        return CL_INVALID_VALUE;
    if (value)
        bytes.copy(static_cast<char*>(value), bytes.size());
    return CL_SUCCESS;
}

template <class Number>
std::string bytes_of(Number number) {
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::string text(const std::string& key, const std::string& otherwise) {
    return setting(key, otherwise) + '\0';
}

cl_device_type own_type() {
    return setting("type") == "gpu"           ? CL_DEVICE_TYPE_GPU
           : setting("type") == "accelerator" ? CL_DEVICE_TYPE_ACCELERATOR
                                              : CL_DEVICE_TYPE_CPU;
}

cl_int CL_API_CALL platform_info(cl_platform_id /*platform*/, cl_platform_info what, size_t size, void* value,
                                 size_t* needed) {
    constexpr cl_platform_info platform_unloadable = 0x0921;
    // Withheld, it gets the vendor's name like any unknown query, which does not fit a cl_bool.
    if (what == platform_unloadable && setting("withholds") != "unloadable")
        return answer(bytes_of<cl_bool>(CL_FALSE), size, value, needed);
    if (what == CL_PLATFORM_EXTENSIONS && setting("withholds") == "extensions")
        return CL_INVALID_VALUE;
    const std::map<cl_platform_info, std::string> answers{{CL_PLATFORM_NAME, text("name", "Test")},
                                                          {CL_PLATFORM_VERSION, text("version", "OpenCL 1.2 test")},
                                                          {CL_PLATFORM_EXTENSIONS, text("extensions", "cl_khr_icd")},
                                                          {CL_PLATFORM_ICD_SUFFIX_KHR, text("suffix", "TEST")}};
    return answer(answers.count(what) > 0 ? answers.at(what) : text("vendor", "Test"), size, value, needed);
}

cl_int CL_API_CALL device_info(cl_device_id device, cl_device_info what, size_t size, void* value, size_t* needed) {
    if (what == CL_DEVICE_MAX_CLOCK_FREQUENCY)
        misbehave("at_property");
    const auto index = static_cast<cl_uint>(reinterpret_cast<Handle*>(device) - devices.data());
    const std::map<cl_device_info, std::string> answers{
        {CL_DEVICE_NAME, text("device", setting("name", "Test") + " device")},
        {CL_DEVICE_VERSION, text("version", "OpenCL 1.2 test")},
        {CL_DRIVER_VERSION, text("driver_version", "1.0")},
        {CL_DEVICE_EXTENSIONS, text("device_extensions", setting("pci_bus").empty() ? "" : "cl_khr_pci_bus_info")},
        {CL_DEVICE_TYPE, bytes_of(own_type())},
        {CL_DEVICE_IMAGE_SUPPORT, bytes_of(static_cast<cl_bool>(number_setting("images", 1)))},
        {CL_DEVICE_COMPILER_AVAILABLE, bytes_of(static_cast<cl_bool>(number_setting("compiler", 1)))},
        {CL_DEVICE_VENDOR_ID, bytes_of(static_cast<cl_uint>(number_setting("vendor_id")))},
        {CL_DEVICE_HOST_UNIFIED_MEMORY, bytes_of(static_cast<cl_bool>(setting("own_mebibytes").empty()))},
        {CL_DEVICE_GLOBAL_MEM_SIZE,
         bytes_of(static_cast<cl_ulong>(number_setting("own_mebibytes", 96)) << 20)}, // Small, so that verify is quick.
        {CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, bytes_of<cl_uint>(9)},
        {CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, bytes_of<cl_uint>(0)},
        {pci_bus_info,
         bytes_of(std::array<cl_uint, 4>{0, static_cast<cl_uint>(number_setting("pci_bus")) + index, 0, 0})}};
    return answers.count(what) > 0 ? answer(answers.at(what), size, value, needed)
                                   : backend_device_info(what, size, value, needed);
}

bool has_its_devices() {
    const std::string wanted = setting("needs_variable");
    const char* found = std::getenv(wanted.substr(0, wanted.find('=')).c_str());
    return (wanted.empty() || (found && wanted.substr(wanted.find('=') + 1) == found)) &&
           !std::getenv(setting("hidden_by", "-").c_str()) &&
           own_path().rfind(setting("lives_in"), 0) == 0 && // As Intel's compares its path with its adapter's.
           (setting("needs_node").empty() || can_write(setting("needs_node"))) &&
           (setting("shy_of").empty() || !is_loaded(setting("shy_of")));
}

cl_int CL_API_CALL device_ids(cl_platform_id /*platform*/, cl_device_type type, cl_uint room, cl_device_id* ids,
                              cl_uint* count) {
    misbehave("at_devices");
    const auto total = static_cast<cl_uint>(number_setting("devices", 1));
    if (total == 0 || !has_its_devices() || (type & (own_type() | CL_DEVICE_TYPE_DEFAULT)) == 0)
        return CL_DEVICE_NOT_FOUND; // The count stays unwritten, as real drivers leave it.
    for (size_t i = 0; ids && i < std::min<size_t>({room, total, devices.size()}); ++i) {
        devices[i].table = platform.table;
        ids[i] = reinterpret_cast<cl_device_id>(&devices[i]);
    }
    if (count)
        *count = total;
    return CL_SUCCESS;
}

cl_int CL_API_CALL platform_ids(cl_uint room, cl_platform_id* ids, cl_uint* count) {
    misbehave("at_platforms");
    if (!gets_what_it("needs"))
        return CL_OUT_OF_HOST_MEMORY;
    if (!setting("error").empty())
        return std::atoi(setting("error").c_str());
    static cl_icd_dispatch only_tags;
    std::memcpy(&only_tags.clGetPlatformIDs, &icd2_tag, sizeof icd2_tag);
    std::memcpy(&only_tags.clUnloadCompiler, &icd2_tag, sizeof icd2_tag);
    platform.table = setting("icd2").empty() ? &table() : &only_tags;
    if (ids && room > 0)
        ids[0] = setting("platform_handle") == "null" ? nullptr : reinterpret_cast<cl_platform_id>(&platform);
    if (count && setting("platforms") != "unwritten")
        *count = static_cast<cl_uint>(number_setting("platforms", 1));
    return CL_SUCCESS;
}

void* CL_API_CALL function_for_platform(cl_platform_id /*platform*/, const char* name) {
#define FROM_TABLE(call) {#call, reinterpret_cast<void*>(table().call)},
    const std::map<std::string, void*> calls{FROM_TABLE(clGetPlatformInfo) BACKEND_CALLS(FROM_TABLE)};
    return calls.count(name) > 0 ? calls.at(name) : nullptr;
}

cl_int CL_API_CALL set_dispatch_data(cl_platform_id /*platform*/, void* data) {
    platform.backend_handle = data;
    return CL_SUCCESS;
}

__attribute__((constructor)) void on_load() {
    misbehave("at_load");
}
__attribute__((destructor)) void on_exit() {
    misbehave("at_exit");
}

} // namespace

cl_icd_dispatch& table() {
    static cl_icd_dispatch calls = [] {
        cl_icd_dispatch filled{};
        filled.clGetPlatformInfo = platform_info;
        filled.clGetDeviceIDs = device_ids;
        filled.clGetDeviceInfo = device_info;
        add_kernel_calls(filled);
        return filled;
    }();
    return calls;
}

} // namespace fixture

EXPORT void* CL_API_CALL clGetExtensionFunctionAddress(const char* name) {
    const std::map<std::string, void*> functions{
        {"clIcdGetPlatformIDsKHR", reinterpret_cast<void*>(fixture::platform_ids)},
        {"clGetPlatformInfo", reinterpret_cast<void*>(fixture::platform_info)},
        {"clIcdGetFunctionAddressForPlatformKHR", reinterpret_cast<void*>(fixture::function_for_platform)},
        {"clIcdSetPlatformDispatchDataKHR", reinterpret_cast<void*>(fixture::set_dispatch_data)}};
    return functions.count(name) > 0 && fixture::setting("withholds") != name ? functions.at(name) : nullptr;
}
