// Describes each known vendor's driver. An unknown vendor's driver works too, with less said about its faults.
#pragma once

#include "base/host_types.h"
#include "knowledge/distributions.h"

namespace icd {

struct Driver;

/// Where a driver compiles its kernels, if it has no device without that place.
struct VitalCache {
    std::string_view folder;  ///< Below the user's cache directory.
    Environment to_bypass_it; ///< Makes the driver build a kernel again that it has built before.
};

struct Vendor {
    enum Kind {
        Gpu,    ///< For one maker's hardware.
        AnyGpu, ///< For several makers', through the kernel's graphics drivers.
        Cpu,
        Simulator, ///< Never registered unasked.
        Virtual,   ///< Part of a remote desktop. Never registered.
        Part,      ///< Of another driver, which forwards to it. Never registered.
    };

    std::string_view id = {};    ///< What scan calls it, and what commands take as its NAME.
    std::string_view title = {}; ///< For advice that recommends it.
    Kind kind = Gpu;
    Strings libraries = {}; ///< File names, with `*` as in a shell.
    std::string_view entry_name = {};
    std::string_view gpu_maker = {}; ///< A name in gpu_makers(). The kind Gpu needs one.
    /// Libraries that the driver opens itself, so no import table shows them. It needs one of each list.
    std::vector<Strings> companions = {};

    Strings optional_libraries = {};         ///< Others that it tries, and does without.
    Strings hiding_variables = {};           ///< Each can hide devices. It is blamed if a probe without it gains one.
    Environment revealing_settings = {};     ///< Together they may show a device that it holds back.
    std::string_view device_variable = {};   ///< Keeps only the devices that it lists, for `isolate NAME:N`.
    std::string_view disguise_variable = {}; ///< Passes a GPU off as another version.
    Environment feature_settings = {};       ///< They may give its devices fp64.
    std::string_view mesa_variable = {};     ///< It offers only the Mesa drivers that this names,
    std::string_view software_device = {};   ///< of which this one needs no GPU.
    std::string_view cache_variable = {};    ///< Moves its cache of compiled kernels.
    std::optional<VitalCache> vital_cache = {};
    Environment debug_settings = {}; ///< Make it say why it fails.
    Strings reported_variables = {}; ///< Others that a report should show.

    std::string_view mounted_as = {};   ///< Its maker's container runtime mounts it under this name, but adds no entry.
    bool is_last_resort = false;        ///< It needs only a processor, so it is advised where nothing else works.
    std::string_view release_file = {}; ///< In a folder above the library.
    bool release_is_in_name = false;
    std::string_view download = {};            ///< Where its maker publishes newer releases.
    std::vector<Package> branch_packages = {}; ///< For older branches. A row without `offers` has `{}` for the number.
    std::vector<Package> packages = {};
    Strings windows_folders = {};              ///< Below Program Files, with `*` as in a shell.
    std::string_view windows_app_package = {}; ///< Windows' loader takes the driver from this package unasked.
    std::string_view harm_of_repeating = {};   ///< What goes wrong where it offers a GPU that has a driver of its own.
};

const std::vector<Vendor>& vendors();
const Vendor* find_vendor(std::string_view id);
const Vendor* vendor_of_library(std::string_view file_name);
/// Guesses from a name such as nvidia.icd or amdocl64_60402_120.icd.
const Vendor* vendor_of_entry(std::string_view file_name);
/// By any of the driver's names. Null for an unknown one.
const Vendor* identify_vendor(const Driver& driver);

/// The driver's row, or a blank one for an unknown vendor.
const Vendor& vendor_of(const Driver& driver);
/// The name that all copies and versions of one driver share.
std::string product_of(const Driver& driver);
std::string usual_entry_name(const Driver& driver);
/// libacme-compute.so.3 and acme-compute64.dll both give acme-compute.
std::string library_stem(std::string_view file_name);

/// Every variable that moves some driver's kernel cache.
const Strings& cache_variables();

} // namespace icd
