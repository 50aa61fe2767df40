#include "probe/gpu_memory.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "discover/disk.h"
#include "knowledge/gpu_makers.h"
#include "os/read_failures.h"
#include "probe/job_maker.h"
#include "probe/trials.h"
#include "query/gpus.h"

#include <array>

namespace icd {
namespace {

/// From the kernel's drm-usage-stats: "drm-total-vram0:  512 MiB".
uint64_t bytes_in_fdinfo(const std::string& text) {
    static const std::map<std::string, int> shifts{{"KiB", 10}, {"MiB", 20}};
    uint64_t most = 0;
    for (const std::string& line : words(text, "\n"))
        if (const Strings fields = words(line);
            fields.size() == 3 && shifts.count(fields[2]) > 0 &&
            (matches(fields[0], "drm-*-vram*") || matches(fields[0], "drm-*-local*")))
            most = std::max(most, parse_number(fields[1]).value_or(0) << shifts.at(fields[2]));
    return most;
}

/// Those that we may look into.
std::vector<MemoryHolder> processes_using(const Disk& disk, const std::string& node) {
    std::vector<MemoryHolder> users;
    for (const DirectoryItem& process : disk.items("/proc", 1 << 16)) {
        const std::string folder = "/proc/" + process.name;
        std::optional<uint64_t> bytes;
        for (const DirectoryItem& open :
             parse_number(process.name) ? disk.items(folder + "/fd", 4096) : std::vector<DirectoryItem>())
            if (os::if_readable([&] { return disk.read_link(format("{}/fd/{}", folder, open.name)); }) == node)
                bytes =
                    std::max(bytes.value_or(0), bytes_in_fdinfo(disk.text(format("{}/fdinfo/{}", folder, open.name))));
        if (bytes)
            users.push_back({parse_number(process.name).value_or(0), *bytes, disk.text(folder + "/comm")});
    }
    return users;
}

/// In a container the library gives the host's process ids, which mean nothing here.
void add_names(const Disk& disk, bool in_sandbox, const std::vector<MemoryHolder>& users, GpuMemory& memory) {
    for (MemoryHolder& holder : memory.holders)
        if (!in_sandbox || any_of(users, [&](const MemoryHolder& user) { return user.process == holder.process; }))
            holder.name = disk.text(format("/proc/{}/comm", holder.process));
    if (!users.empty() && !any_of(memory.holders, [](const MemoryHolder& holder) { return !holder.name.empty(); }))
        memory.holders = users;
}

} // namespace

std::optional<GpuMemory> find_gpu_memory(const Facts& facts, const Job& job, const Gpu& gpu, const Device& device) {
    const Disk disk(facts.request.hardware_root);
    const std::vector<MemoryHolder> users =
        gpu.nodes.empty() ? std::vector<MemoryHolder>() : processes_using(disk, gpu.nodes.back().path);
    std::optional<GpuMemory> memory;
    if (const GpuMaker* maker = find_gpu_maker(gpu.maker); maker && maker->out_of_tree) {
        Job asking = job;
        asking.memory_query = MemoryQuery{std::string(facts.host.windows ? maker->out_of_tree->management_dll
                                                                         : maker->out_of_tree->management_library),
                                          gpu.address};
        memory = run_job(asking).recording.value_or(Recording()).memory;
    } else {
        const auto counter = [&](const char* name) {
            return parse_number(disk.text(format("/sys/bus/pci/devices/{}/mem_info_vram_{}", gpu.address, name)));
        };
        uint64_t held = 0;
        for (const MemoryHolder& user : users)
            held += user.bytes;
        memory = GpuMemory{counter("total").value_or(device.number("CL_DEVICE_GLOBAL_MEM_SIZE")),
                           counter("used").value_or(held)};
        memory->peak_gbps = gpu.memory_gbps;
        const auto lanes = [&](const char* which) {
            return static_cast<unsigned>(
                parse_number(disk.text(format("/sys/bus/pci/devices/{}/{}_link_width", gpu.address, which)))
                    .value_or(0));
        };
        memory->lanes = lanes("current");
        memory->most_lanes = lanes("max");
    }
    if (!memory)
        return std::nullopt;
    add_names(disk, !facts.hardware.sandbox.empty(), users, *memory);
    std::stable_sort(memory->holders.begin(), memory->holders.end(),
                     [](const MemoryHolder& a, const MemoryHolder& b) { return a.bytes > b.bytes; });
    memory->holders.resize(std::min(memory->holders.size(), most_holders));
    return memory;
}

Verification with_memory_limits(const Facts& facts, const std::function<Verification()>& measure) {
    const Facts at_first = facts; // Measuring may add to them.
    const auto ask = [&](const Gpu& gpu) { return find_gpu_memory(at_first, JobMaker(at_first).plain_job(), gpu, {}); };
    std::map<std::string, std::optional<GpuMemory>> memories;
    Verification verification;
    run_side_by_side({[&] { verification = measure(); },
                      [&] {
                          for (const Gpu& gpu : at_first.hardware.gpus)
                              do_if_possible("ask for a memory's limit", [&] { memories[gpu.address] = ask(gpu); });
                      }});
    for (DeviceTest& test : verification.tests) {
        const Gpu* gpu =
            test.device.number("CL_DEVICE_HOST_UNIFIED_MEMORY") == 0 ? gpu_of(facts, test.device) : nullptr;
        test.memory = gpu ? memories[gpu->address] : std::nullopt;
        if (test.is_far_below_limit()) { // Now that our own probe has gone, the rest are other people's.
            test.memory = ask(*gpu);
        } else if (test.memory) {
            test.memory->holders.clear();
            test.memory->throttles.clear();
        }
    }
    return verification;
}

} // namespace icd
