#include "discover/gpu_details.h"

#include "base/ranges.h"
#include "knowledge/gpu_makers.h"

namespace icd {
namespace {

std::map<std::string, uint64_t> kfd_properties(const Disk& disk, const std::string& folder) {
    std::map<std::string, uint64_t> properties;
    const Strings fields = words(disk.text(folder + "/properties"));
    for (size_t i = 0; i + 1 < fields.size(); i += 2)
        properties[fields[i]] = parse_number(fields[i + 1]).value_or(0);
    return properties;
}

/// KFD does not name the kind of memory. Zero unless the generation's cards of that width all have the same kind.
uint64_t transfers_per_clock(unsigned gfx_target, uint64_t width) {
    constexpr uint64_t hbm = 2;
    constexpr uint64_t gddr5 = 4;
    constexpr uint64_t gddr6 = 16;
    if (width >= 1024)
        return has(std::vector{80003U, 90000U, 90006U, 90008U, 90010U}, gfx_target) ? hbm : 0;
    if (gfx_target == 80003)
        return gddr5;
    return has(std::vector{100100U, 100102U, 100300U, 100301U, 100302U, 100304U, 110000U, 110001U, 110002U, 120000U,
                           120001U},
               gfx_target)
               ? gddr6
               : 0;
}

} // namespace

void read_kfd_node(const Disk& disk, Gpu& gpu) {
    Strings nodes = disk.expand("/sys/class/kfd/kfd/topology/nodes/*");
    std::sort(nodes.begin(), nodes.end(), version_less);
    size_t index = 0;
    bool all_were_read = !nodes.empty();
    for (const std::string& node : nodes) {
        auto properties = kfd_properties(disk, node);
        all_were_read = all_were_read && !properties.empty(); // A control group hides the GPUs that it refuses.
        if (properties["simd_count"] == 0)
            continue;
        const uint64_t place = properties["location_id"];
        if (starts_with(gpu.address,
                        format("{:04x}:{:02x}:{:02x}.", properties["domain"], place >> 8 & 0xff, place >> 3 & 0x1f)) &&
            !gpu.kfd_index) {
            gpu.kfd_index = index;
            gpu.gfx_target = static_cast<unsigned>(properties["gfx_target_version"]);
            auto bank = kfd_properties(disk, node + "/mem_banks/0");
            gpu.memory_gbps = 1e-3 / 8 *
                              static_cast<double>(bank["mem_clk_max"] * bank["width"] *
                                                  transfers_per_clock(gpu.gfx_target, bank["width"]));
        }
        ++index;
    }
    gpu.missing_from_kfd = all_were_read && !gpu.kfd_index;
}

bool has_small_bar(const Disk& disk, const std::string& device) {
    uint64_t largest = 0;
    for (const std::string& line : words(disk.text(device + "/resource"), "\n")) // Start, end and flags.
        if (const Strings fields = words(line); fields.size() == 3)
            largest =
                std::max(largest, parse_number(fields[1], 16).value_or(0) - parse_number(fields[0], 16).value_or(0));
    return largest > 0 && largest < 256 << 20;
}

bool lacks_module_file(const Disk& disk, const Strings& modules) {
    const std::string folder = "/lib/modules/" + disk.text("/proc/sys/kernel/osrelease");
    const std::string files =
        disk.text(folder + "/modules.dep", 8 << 20) + disk.text(folder + "/modules.builtin", 1 << 20);
    // Debian calls NVIDIA's nvidia-current, and its older branches nvidia-tesla-470 and the like.
    return !files.empty() && !any_of(modules, [&](const std::string& module) {
        return any_of(words(".ko -current -tesla -legacy"),
                      [&](const std::string& ending) { return contains(files, format("/{}{}", module, ending)); });
    });
}

bool has_secure_boot(const Disk& disk) {
    // Four bytes of attributes, and then the value.
    return ends_with(disk.text("/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c", 5), "\x01");
}

Strings self_made_nodes(const Disk& disk) {
    Strings nodes;
    for (const GpuMaker& maker : gpu_makers())
        if (maker.out_of_tree)
            append(nodes, disk.expand(format("{}*", maker.out_of_tree->numbered_node)));
    return nodes;
}

} // namespace icd
