#include "child/nvml.h"

#include "base/ranges.h"
#include "os/library.h"

namespace icd {

std::optional<GpuMemory> ask_management_library(const std::string& library, const std::string& address) {
    struct Memory {
        uint64_t total, free, used;
    };
    struct Usage {
        unsigned process;
        uint64_t bytes;
        unsigned instance, compute_instance;
    };
    const os::SharedLibrary nvml = os::load_library(library, os::Binding::Now);
    const auto succeeds = [&](const char* name, auto... arguments) {
        const auto function =
            nvml.handle ? reinterpret_cast<int (*)(decltype(arguments)...)>(nvml.symbol(name)) : nullptr;
        return function && function(arguments...) == 0;
    };
    void* device = nullptr;
    Memory memory{};
    if (!succeeds("nvmlInit_v2") || !succeeds("nvmlDeviceGetHandleByPciBusId_v2", address.c_str(), &device) ||
        !succeeds("nvmlDeviceGetMemoryInfo", device, &memory))
        return std::nullopt;
    GpuMemory found{memory.total, memory.total - memory.free};
    constexpr int exclusive_process = 3; // NVML_COMPUTEMODE_EXCLUSIVE_PROCESS.
    int mode = 0;
    found.is_exclusive = succeeds("nvmlDeviceGetComputeMode", device, &mode) && mode == exclusive_process;
    const auto number = [&](const char* name, auto... arguments) {
        unsigned value = 0;
        return succeeds(name, device, arguments..., &value) ? value : 0;
    };
    constexpr int memory_clock = 2;
    // A partition gets only a share, which NVML does not state. Its clock counts two transfers for every kind of
    // memory.
    if (unsigned is_partitioned = 0, pending = 0;
        !succeeds("nvmlDeviceGetMigMode", device, &is_partitioned, &pending) || !is_partitioned)
        found.peak_gbps =
            2e-3 * number("nvmlDeviceGetMaxClockInfo", memory_clock) * number("nvmlDeviceGetMemoryBusWidth") / 8;
    found.lanes = number("nvmlDeviceGetCurrPcieLinkWidth");
    found.most_lanes = number("nvmlDeviceGetMaxPcieLinkWidth");
    unsigned long long reasons = 0;
    succeeds("nvmlDeviceGetCurrentClocksThrottleReasons", device, &reasons);
    for (const auto& [bits, throttle] : {std::pair{0x84U, Throttle::Power},
                                         {0x60U, Throttle::Heat},
                                         {0x8U, Throttle::Hardware},
                                         {0x2U, Throttle::ClockSetting}})
        if ((reasons & bits) != 0)
            found.throttles.push_back(throttle);
    for (const char* list : {"nvmlDeviceGetComputeRunningProcesses_v2", "nvmlDeviceGetGraphicsRunningProcesses_v2"}) {
        std::array<Usage, 256> usages{};
        unsigned count = usages.size();
        count = succeeds(list, device, &count, usages.data()) ? count : 0;
        for (unsigned i = 0; i < count && found.holders.size() < most_holders; ++i)
            if (!any_of(found.holders, [&](const MemoryHolder& known) { return known.process == usages[i].process; }))
                found.holders.push_back({usages[i].process, usages[i].bytes <= memory.total ? usages[i].bytes : 0});
    }
    return found;
}

} // namespace icd
