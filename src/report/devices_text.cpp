#include "report/devices_text.h"

#include "base/ranges.h"
#include "knowledge/device_properties.h"
#include "query/entries.h"
#include "report/scan_text.h"

namespace icd {
namespace {

constexpr size_t label_width = 24;

std::vector<DeviceIndex> indices_of(const Facts& facts, const Driver& driver, const Platform& platform, size_t device) {
    std::vector<DeviceIndex> indices;
    for (const Loader& loader : facts.loaders) {
        const auto& seen = loader.probe.platforms;
        const Platform* found = first_where(
            seen, [&](const Platform& p) { return same_platform(p, platform) && device < p.devices.size(); });
        if (found && has(drivers_seen(facts, loader), &driver))
            indices.push_back({&loader, static_cast<size_t>(found - seen.data()), device});
    }
    return indices;
}

std::string spelled(const DeviceProperty& property, const Device& device) {
    const std::string name(property.name);
    switch (property.type) {
    case DeviceProperty::Bytes:
        return byte_size(device.number(name));
    case DeviceProperty::Megahertz:
        return format("{} MHz", device.number(name));
    case DeviceProperty::Flag:
        return device.number(name) != 0 ? "yes" : "no";
    case DeviceProperty::TypeBits:
        return join(type_names(device.number(name)), ", ");
    case DeviceProperty::SizeList:
        return join(words(device.text(name)), ", ");
    case DeviceProperty::Words:
        return device.text(name).empty() ? "none" : device.text(name);
    default:
        return name == "CL_DEVICE_VENDOR_ID" ? format("{:#06x}", device.number(name)) : device.text(name);
    }
}

void show_device(Page& page, const ListedDevice& listed) {
    const Device& device = *listed.device;
    const auto row = [&](std::string_view label, const std::string& value) {
        if (!value.empty())
            page.paragraph({"    ", {padded(std::string(label), label_width), Ink::Dim}}, value);
    };
    page.paragraph({"  "}, {device.name(), Ink::Bold});
    for (const DeviceProperty& property : device_properties()) {
        const bool wanted = property.use != DeviceProperty::Verbose || page.style().verbose;
        if (wanted && !property.label.empty() && property.name != "CL_DEVICE_NAME" &&
            device.properties.count(std::string(property.name)) > 0)
            row(property.label, spelled(property, device));
    }
    row("PCI address", device.pci_address);
    row("Compute capability", device.compute_capability());
    for (const DeviceIndex& index : listed.indices)
        row(&index == listed.indices.data() ? "Index" : "",
            format("platform {}, device {} under {}{}", index.platform, index.device, title_of(*index.loader),
                   index.loader->is_default ? " (default)" : ""));
    if (listed.indices.empty())
        row("Index", "no loader was seen to list it");
}

} // namespace

Strings type_names(uint64_t bits) {
    Strings names;
    for (const auto& [bit, name] : {std::pair{2U, "CPU"}, {4U, "GPU"}, {8U, "accelerator"}, {16U, "custom"}})
        if ((bits & bit) != 0)
            names.emplace_back(name);
    return names;
}

std::vector<ListedDevice> list_devices(const Facts& facts) {
    std::vector<ListedDevice> devices;
    for (const Driver& driver : facts.drivers)
        for (const Platform& platform : driver.probe.platforms)
            for (size_t i = 0; i < platform.devices.size(); ++i) {
                const ListedDevice listed{&driver, &platform, &platform.devices[i],
                                          indices_of(facts, driver, platform, i)};
                if (!listed.indices.empty() || driver.requested || registration_of(facts, driver))
                    devices.push_back(listed);
            }
    return devices;
}

void show_devices(Page& page, const std::vector<ListedDevice>& devices) {
    const Platform* shown = nullptr;
    for (const ListedDevice& listed : devices) {
        page.blank_line();
        if (listed.platform != shown) {
            page.spread({{listed.platform->name, Ink::Command}}, {listed.driver->id, Ink::Dim});
            page.paragraph({}, {listed.platform->version, Ink::Dim});
            page.blank_line();
        }
        shown = listed.platform;
        show_device(page, listed);
    }
}

} // namespace icd
