#include "os/registry.h"

#include "base/bytes.h"
#include "os/win32/api.h"

#include <cfgmgr32.h>
#include <setupapi.h>

namespace icd::os {
namespace {

constexpr GUID display_class{0x4d36e968, 0xe325, 0x11ce, {0xbf, 0xc1, 0x08, 0x00, 0x2b, 0xe1, 0x03, 0x18}};
constexpr GUID component_class{0x5c4c3332, 0x344d, 0x483c, {0x87, 0x39, 0x25, 0x9e, 0x93, 0x4c, 0x9c, 0xc8}};

std::string property(HDEVINFO set, SP_DEVINFO_DATA& device, DWORD which) {
    std::string data(4096, '\0');
    DWORD size = 0;
    if (!SetupDiGetDeviceRegistryPropertyW(set, &device, which, nullptr, reinterpret_cast<BYTE*>(data.data()),
                                           static_cast<DWORD>(data.size()), &size))
        return {};
    return data.substr(0, size);
}

bool awaits_restart(DEVINST device) {
    // Wine reports success without setting these.
    ULONG status = 0;
    ULONG problem = 0;
    return CM_Get_DevNode_Status(&status, &problem, device, 0) == CR_SUCCESS &&
           ((status & DN_NEED_RESTART) || ((status & DN_HAS_PROBLEM) && problem == CM_PROB_NEED_RESTART));
}

Adapter describe(HDEVINFO set, SP_DEVINFO_DATA& device) {
    const auto text = [&](DWORD which) { return until_nul(decode_utf16(property(set, device, which))); };
    Adapter adapter;
    adapter.description = text(SPDRP_DEVICEDESC);
    adapter.hardware_id = text(SPDRP_HARDWAREID);
    const std::string bus = property(set, device, SPDRP_BUSNUMBER);
    const std::string address = property(set, device, SPDRP_ADDRESS);
    if (!bus.empty() && !address.empty())
        adapter.pci_address = format("{:04x}:{:02x}:{:02x}.{:x}", integer_at(bus, 1, 2), integer_at(bus, 0, 1),
                                     integer_at(address, 2, 2), integer_at(address, 0, 2));
    if (const std::string software = text(SPDRP_DRIVER); !software.empty()) {
        adapter.key = R"(HKLM\SYSTEM\CurrentControlSet\Control\Class\)" + software;
        adapter.values = read_key(adapter.key).value_or(std::vector<RegistryValue>());
    }
    adapter.awaits_restart = awaits_restart(device.DevInst);
    return adapter;
}

} // namespace

std::vector<Adapter> present_adapters() {
    std::vector<Adapter> adapters;
    for (const GUID* kind : {&display_class, &component_class}) {
        HDEVINFO set = SetupDiGetClassDevsW(kind, nullptr, nullptr, DIGCF_PRESENT);
        if (set == INVALID_HANDLE_VALUE)
            continue;
        SP_DEVINFO_DATA device{};
        device.cbSize = sizeof device;
        for (DWORD index = 0; SetupDiEnumDeviceInfo(set, index, &device); ++index) {
            adapters.push_back(describe(set, device));
            adapters.back().component = kind == &component_class;
        }
        SetupDiDestroyDeviceInfoList(set);
    }
    return adapters;
}

} // namespace icd::os
