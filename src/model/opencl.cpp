#include "model/opencl.h"

#include "base/ranges.h"

#include <CL/cl_ext.h>

namespace icd {

std::string Device::text(const std::string& property) const {
    const auto found = properties.find(property);
    return found == properties.end() ? "" : found->second;
}

uint64_t Device::number(const std::string& property) const {
    return parse_number(text(property)).value_or(0);
}

std::string Device::compute_capability() const {
    const uint64_t major = number("CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV");
    return major == 0 ? "" : format("{}.{}", major, number("CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV"));
}

bool Device::is_cpu() const {
    return (number("CL_DEVICE_TYPE") & CL_DEVICE_TYPE_CPU) != 0;
}

bool Device::is_gpu() const {
    return !is_cpu() && (number("CL_DEVICE_TYPE") & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR)) != 0;
}

size_t Probe::device_count() const {
    size_t count = 0;
    for (const Platform& platform : platforms)
        count += platform.devices.size();
    return count;
}

bool same_platform(const Platform& a, const Platform& b) {
    return a.name == b.name && (a.origin == b.origin || a.origin.empty() || b.origin.empty());
}

bool includes(const Probe& listing, const Probe& driver) {
    const bool devices_matter = driver.device_count() > 0;
    const auto is_missing = [&](const Platform& wanted) {
        return (!devices_matter || !wanted.devices.empty()) && !any_of(listing.platforms, [&](const Platform& seen) {
                   return same_platform(seen, wanted) && seen.devices.size() >= wanted.devices.size();
               });
    };
    return listing.ending == Probe::Finished && !driver.platforms.empty() && !any_of(driver.platforms, is_missing);
}

std::string describe_death(const Probe& probe) {
    return format("{} while {}", probe.detail, probe.step);
}

std::string error_name(int error) {
    // clang-format off
#define NAMED(code) {code, #code}
    static const std::map<int, std::string_view> names{
        NAMED(CL_DEVICE_NOT_FOUND), NAMED(CL_DEVICE_NOT_AVAILABLE), NAMED(CL_COMPILER_NOT_AVAILABLE),
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE), NAMED(CL_OUT_OF_RESOURCES), NAMED(CL_OUT_OF_HOST_MEMORY),
        NAMED(CL_PROFILING_INFO_NOT_AVAILABLE), NAMED(CL_BUILD_PROGRAM_FAILURE), NAMED(CL_MAP_FAILURE),
        NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST), NAMED(CL_LINKER_NOT_AVAILABLE),
        NAMED(CL_LINK_PROGRAM_FAILURE), NAMED(CL_INVALID_VALUE), NAMED(CL_INVALID_DEVICE_TYPE),
        NAMED(CL_INVALID_PLATFORM), NAMED(CL_INVALID_DEVICE), NAMED(CL_INVALID_CONTEXT),
        NAMED(CL_INVALID_QUEUE_PROPERTIES), NAMED(CL_INVALID_COMMAND_QUEUE), NAMED(CL_INVALID_MEM_OBJECT),
        NAMED(CL_INVALID_BINARY), NAMED(CL_INVALID_BUILD_OPTIONS), NAMED(CL_INVALID_PROGRAM),
        NAMED(CL_INVALID_PROGRAM_EXECUTABLE), NAMED(CL_INVALID_KERNEL_NAME), NAMED(CL_INVALID_KERNEL),
        NAMED(CL_INVALID_ARG_SIZE), NAMED(CL_INVALID_KERNEL_ARGS), NAMED(CL_INVALID_WORK_GROUP_SIZE),
        NAMED(CL_INVALID_WORK_ITEM_SIZE), NAMED(CL_INVALID_EVENT), NAMED(CL_INVALID_OPERATION),
        NAMED(CL_INVALID_BUFFER_SIZE), NAMED(CL_INVALID_GLOBAL_WORK_SIZE), NAMED(CL_PLATFORM_NOT_FOUND_KHR)};
#undef NAMED
    // clang-format on
    const auto found = names.find(error);
    return found == names.end() ? format("error {}", error) : format("{} ({})", found->second, error);
}

} // namespace icd
