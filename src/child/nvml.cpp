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
