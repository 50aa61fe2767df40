#include "child/device_queries.h"

#include "base/bytes.h"
#include "base/ranges.h"
#include "knowledge/device_properties.h"
#include "os/library.h"

#include <array>
#include <cstring>

namespace icd {
namespace {

constexpr size_t longest_answer = 64 << 10;
constexpr size_t longest_name = 256;

/// The bytes of an answer, or nothing if the driver gives none.
template <class Query, class Handle>
std::optional<std::string> ask(Query query, Handle handle, cl_uint what) {
    size_t size = 0;
    if (!query || query(handle, what, 0, nullptr, &size) != CL_SUCCESS)
        return std::nullopt;
    if (size > longest_answer)
        tell_oddity(Oddity::LongAnswer, size);
    std::string bytes(std::min(size, longest_answer), '\0');
    return bytes.empty() || query(handle, what, bytes.size(), bytes.data(), nullptr) == CL_SUCCESS
               ? std::optional(bytes)
               : std::nullopt;
}

std::string as_name(const std::optional<std::string>& bytes) {
    const std::string text = trim(until_nul(bytes.value_or("")));
    if (text.size() > longest_name)
        tell_oddity(Oddity::LongName, text.size());
    return text.substr(0, longest_name);
}

template <class Number>
Number number_at(const std::string& bytes, size_t offset = 0) {
    Number number = 0;
    if (offset + sizeof number <= bytes.size())
        std::memcpy(&number, bytes.data() + offset, sizeof number);
    return number;
}

std::string as_text(const DeviceProperty& property, const std::string& bytes) {
    Strings sizes;
    switch (property.type) {
    case DeviceProperty::Text:
        return as_name(bytes);
    case DeviceProperty::Words:
        return join(words(until_nul(bytes), " ;"), " ");
    case DeviceProperty::SizeList:
        for (size_t at = 0; at < bytes.size() && sizes.size() < 16; at += sizeof(size_t))
            sizes.push_back(std::to_string(number_at<size_t>(bytes, at)));
        return join(sizes, " ");
    default:
        return std::to_string(bytes.size() >= sizeof(uint64_t) ? number_at<uint64_t>(bytes)
                                                               : number_at<uint32_t>(bytes));
    }
}

std::string pci_address(const Calls& calls, cl_device_id device, const Strings& extensions) {
    const auto answer = [&](cl_uint what) { return ask(calls.clGetDeviceInfo, device, what).value_or(""); };
    const auto spelled = [](uint32_t domain, uint32_t bus, uint32_t slot, uint32_t function) {
        return format("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, slot, function);
    };
    // Debian's headers lack NVIDIA's three names.
    constexpr cl_uint nvidia_bus = 0x4008;
    constexpr cl_uint nvidia_slot = 0x4009;
    constexpr cl_uint nvidia_domain = 0x400A;
    constexpr cl_uint khronos_bus_info = 0x410F;
    constexpr cl_uint amd_topology = 0x4037;
    if (const std::string info = has(extensions, "cl_khr_pci_bus_info") ? answer(khronos_bus_info) : ""; !info.empty())
        return spelled(number_at<uint32_t>(info), number_at<uint32_t>(info, 4), number_at<uint32_t>(info, 8),
                       number_at<uint32_t>(info, 12));
    if (const std::string bus = has(extensions, "cl_nv_device_attribute_query") ? answer(nvidia_bus) : "";
        !bus.empty()) {
        const auto slot = number_at<uint32_t>(answer(nvidia_slot));
        return spelled(number_at<uint32_t>(answer(nvidia_domain)), number_at<uint32_t>(bus), slot >> 3, slot & 7);
    }
    if (const std::string place = has(extensions, "cl_amd_device_attribute_query") ? answer(amd_topology) : "";
        number_at<uint32_t>(place) == 1)
        return spelled(0, number_at<uint8_t>(place, 21), number_at<uint8_t>(place, 22), number_at<uint8_t>(place, 23));
    return {};
}

void describe_device(const Calls& calls, cl_device_id device, bool all_properties) {
    const Strings extensions = words(until_nul(ask(calls.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS).value_or("")));
    tell({.device = Device{{}, pci_address(calls, device, extensions)}});
    for (const DeviceProperty& property : device_properties()) {
        const bool wanted = all_properties || property.use == DeviceProperty::Always || property.is_for_requirements;
        if (!wanted || (!property.extension.empty() && !has(extensions, property.extension)))
            continue;
        if (all_properties)
            tell_step({.kind = Step::AnsweringProperty, .property = std::string(property.name)});
        if (const auto bytes = ask(calls.clGetDeviceInfo, device, property.id))
            tell({.property = PropertyValue{std::string(property.name), as_text(property, *bytes)}});
    }
}

std::vector<cl_device_id> list_devices(const OpenPlatform& platform) {
    tell_step({Step::ListingDevices});
    if (!platform.calls.clGetDeviceIDs) {
        tell_oddity(Oddity::NoDeviceQuery);
        return {};
    }
    cl_uint count = 0; // Drivers leave it unwritten when they fail.
    cl_int error = platform.calls.clGetDeviceIDs(platform.id, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
    if (error == CL_SUCCESS && count > most_devices)
        tell_oddity(Oddity::ManyDevices, count);
    std::vector<cl_device_id> devices(error == CL_SUCCESS ? std::min<size_t>(count, most_devices) : 0);
    if (!devices.empty())
        error = platform.calls.clGetDeviceIDs(platform.id, CL_DEVICE_TYPE_ALL, static_cast<cl_uint>(devices.size()),
                                              devices.data(), nullptr);
    if (error != CL_SUCCESS) {
        tell({.device_error = error});
        return {};
    }
    if (has(devices, nullptr))
        tell_oddity(Oddity::UnsetDevices);
    erase_where(devices, [](cl_device_id device) { return device == nullptr; });
    return devices;
}

} // namespace

std::vector<cl_device_id> describe_platform(const OpenPlatform& platform, bool all_properties) {
    tell_step({Step::DescribingPlatform});
    const auto text = [&](cl_platform_info what) {
        return as_name(ask(platform.calls.clGetPlatformInfo, platform.id, what));
    };
    std::string origin = os::module_at(platform.table);
    if (origin.empty() && platform.table) // NVIDIA's table is on the heap.
        origin = os::module_at(
            reinterpret_cast<const void*>(static_cast<const cl_icd_dispatch*>(platform.table)->clGetDeviceIDs));
    tell({.platform = Platform{text(CL_PLATFORM_NAME), text(CL_PLATFORM_VERSION), origin, 0, {}}});
    std::vector<cl_device_id> devices = list_devices(platform);
    tell_step({Step::DescribingDevices});
    for (cl_device_id device : devices)
        describe_device(platform.calls, device, all_properties);
    return devices;
}

bool has_type(const Calls& calls, cl_device_id device, uint64_t type) {
    cl_device_type own = 0;
    if (type != 0)
        calls.clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof own, &own, nullptr);
    return Device{{{"CL_DEVICE_TYPE", std::to_string(own)}}, ""}.is_of_type(type);
}

} // namespace icd
