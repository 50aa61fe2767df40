// Holds the platforms and devices that a driver or a loader lists.
#pragma once

#include "base/text.h"

#include <map>

namespace icd {

constexpr size_t most_platforms = 64;        ///< Of one driver.
constexpr size_t most_entries_listed = 4096; ///< Platforms of one loader.
constexpr size_t most_devices = 256;         ///< Of one platform.

struct Device {
    std::map<std::string, std::string> properties; ///< By OpenCL's names. Numbers are decimal.
    std::string pci_address;

    std::string text(const std::string& property) const;
    uint64_t number(const std::string& property) const;
    std::string name() const { return text("CL_DEVICE_NAME"); }
    /// NVIDIA's, such as "9.0". Empty for other devices.
    std::string compute_capability() const;
    bool has_extension(std::string_view name) const;
    bool has_fp64() const { return has_extension("cl_khr_fp64") || has_extension("cl_amd_fp64"); }
    bool has_images() const { return number("CL_DEVICE_IMAGE_SUPPORT") != 0; }

    /// "3.0", from "OpenCL 3.0 CUDA" or "OpenCL C 3.0".
    std::string version(const std::string& property = "CL_DEVICE_VERSION") const;

    bool is_cpu() const;
    /// Simulators claim every type at once, and do not count.
    bool is_gpu() const;
    /// Likewise. Every device is of the type zero.
    bool is_of_type(uint64_t type) const;
};

struct Platform {
    std::string name;
    std::string version;
    std::string
        origin; ///< The file that holds its dispatch table or its code, which tells two copies of a driver apart.
    int device_error = 0;
    std::vector<Device> devices;
};

bool is_same_device(const Device& a, const Device& b);
bool same_platform(const Platform& a, const Platform& b);

/// Whether this OpenCL error says that memory ran out.
bool is_shortage(int error);

} // namespace icd
