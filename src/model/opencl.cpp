#include "model/opencl.h"
#include "base/ranges.h"

#include <CL/cl.h>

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

bool Device::has_extension(std::string_view name) const {
    return has(words(text("CL_DEVICE_EXTENSIONS")), name);
}

std::string Device::version(const std::string& property) const {
    const Strings parts = words(text(property));
    const std::string* found = first_where(parts, [](const std::string& part) { return contains(part, "."); });
    return found ? *found : "";
}

bool Device::is_cpu() const {
    return (number("CL_DEVICE_TYPE") & CL_DEVICE_TYPE_CPU) != 0;
}

bool Device::is_of_type(uint64_t type) const {
    return type == 0 || ((number("CL_DEVICE_TYPE") & type) != 0 && (type == CL_DEVICE_TYPE_CPU || !is_cpu()));
}

bool Device::is_gpu() const {
    return !is_cpu() && (number("CL_DEVICE_TYPE") & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR)) != 0;
}

bool is_same_device(const Device& a, const Device& b) {
    return a.name() == b.name() && a.pci_address == b.pci_address;
}

bool same_platform(const Platform& a, const Platform& b) {
    return a.name == b.name && (a.origin == b.origin || a.origin.empty() || b.origin.empty());
}

bool is_shortage(int error) {
    return error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_RESOURCES ||
           error == CL_OUT_OF_HOST_MEMORY || error == CL_INVALID_BUFFER_SIZE;
}

} // namespace icd
