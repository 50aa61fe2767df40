#include "query/gpus.h"

#include "base/ranges.h"
#include "knowledge/gpu_makers.h"
#include "knowledge/vendors.h"

namespace icd {
namespace {

/// The devices of this driver that may be the GPU, when the driver gives no PCI address.
size_t unaddressed_matches(const Driver& driver, const Probe& listing, const Gpu& gpu) {
    const bool dedicated = driver.vendor && driver.vendor->kind == Vendor::Gpu && driver.vendor->gpu_maker == gpu.maker;
    const bool gpu_has_address = contains(gpu.address, ":") && gpu.pci_vendor != 0;
    size_t count = 0;
    for (const Platform& platform : listing.platforms)
        count += count_where(platform.devices, [&](const Device& device) {
            const bool same_maker =
                device.is_gpu() && (gpu.pci_vendor == 0 || device.number("CL_DEVICE_VENDOR_ID") == gpu.pci_vendor);
            return (device.pci_address.empty() || !gpu_has_address) && (dedicated || same_maker);
        });
    return count;
}

/// ROCm's answer has no PCI domain, so its devices all claim the first.
bool is_at(const Facts& facts, const Device& device, const Gpu& gpu) {
    const std::string& claimed = device.pci_address;
    const bool is_claim_right = any_of(facts.hardware.gpus, [&](const Gpu& other) {
        return other.address == claimed && other.pci_vendor == gpu.pci_vendor;
    });
    const bool lacks_domain =
        starts_with(claimed, "0000:") && device.number("CL_DEVICE_VENDOR_ID") == gpu.pci_vendor && !is_claim_right;
    return !claimed.empty() && (claimed == gpu.address || (lacks_domain && ends_with(gpu.address, claimed.substr(4))));
}

bool has_device_at(const Facts& facts, const Probe& listing, const Gpu& gpu) {
    return any_of(listing.platforms, [&](const Platform& platform) {
        return any_of(platform.devices, [&](const Device& device) { return is_at(facts, device, gpu); });
    });
}

} // namespace

bool could_serve(const Driver& driver, const Gpu& gpu) {
    if (!driver.vendor || driver.standing == Driver::Leftover)
        return false;
    if (driver.vendor->kind == Vendor::AnyGpu && mesa_drivers_for(gpu.module).empty())
        return false;
    return driver.vendor->gpu_maker.empty() ? driver.vendor->kind == Vendor::AnyGpu
                                            : driver.vendor->gpu_maker == gpu.maker;
}

std::vector<const Driver*> drivers_serving(const Facts& facts, const Gpu& gpu) {
    std::vector<const Driver*> serving;
    for (const Driver& driver : facts.drivers)
        if (driver.standing != Driver::Leftover && lists_gpu(facts, driver, driver.probe, gpu))
            serving.push_back(&driver);
    return serving;
}

std::vector<const Gpu*> unserved_gpus(const Facts& facts, const Driver& driver) {
    std::vector<const Gpu*> gpus;
    for (const Gpu& gpu : facts.hardware.gpus)
        if (could_serve(driver, gpu) && drivers_serving(facts, gpu).empty())
            gpus.push_back(&gpu);
    return gpus;
}

std::string mesa_names_for(const std::vector<const Gpu*>& gpus) {
    Strings names;
    for (const Gpu* gpu : gpus)
        for (const std::string& name : mesa_drivers_for(gpu->module))
            add_once(names, name);
    return join(names, ",");
}

const Gpu* gpu_of(const Facts& facts, const Device& device) {
    const auto& gpus = facts.hardware.gpus;
    if (!device.pci_address.empty())
        return first_where(gpus, [&](const Gpu& gpu) { return is_at(facts, device, gpu); });
    const auto same_maker = [&](const Gpu& gpu) {
        return device.is_gpu() && gpu.pci_vendor == device.number("CL_DEVICE_VENDOR_ID");
    };
    return count_where(gpus, same_maker) == 1 ? first_where(gpus, same_maker) : nullptr;
}

bool is_dedicated_to(const Driver& driver, const Gpu& gpu) {
    return could_serve(driver, gpu) && driver.vendor->kind == Vendor::Gpu;
}

bool lists_gpu(const Facts& facts, const Driver& driver, const Probe& listing, const Gpu& gpu) {
    return has_device_at(facts, listing, gpu) || unaddressed_matches(driver, listing, gpu) > 0;
}

bool is_stopped(const Gpu& gpu) {
    return gpu.problem != 0 && gpu.problem != Gpu::needs_restart && gpu.problem != Gpu::has_no_driver;
}

bool was_set_up_by_root(const Gpu& gpu) {
    const OutOfTreeModule* module = find_out_of_tree_module(gpu.module);
    return module && !gpu.users_can_make_nodes &&
           (!gpu.helper_module_loaded || any_of(gpu.nodes, [&](const DeviceNode& node) {
               return !node.exists && node.path == module->helper_node;
           }));
}

} // namespace icd
