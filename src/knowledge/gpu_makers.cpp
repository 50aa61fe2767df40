#include "knowledge/gpu_makers.h"

#include "base/ranges.h"

#include <map>

namespace icd {

// clang-format off
const std::vector<GpuMaker>& gpu_makers() {
    static const std::vector<GpuMaker> table{
        {.name = "NVIDIA",
         .pci_vendor = 0x10de,
         .vendor = "nvidia",
         .preference = GpuMaker::AlwaysBoth,
         .modules = {"nvidia"},
         .helper_module = "nvidia_uvm",
         .nodes = {"/dev/nvidiactl", "/dev/nvidia-uvm"},
         .out_of_tree = OutOfTreeModule{.name = "nvidia",
                                        .proc_folder = "/proc/driver/nvidia",
                                        .numbered_node = "/dev/nvidia",
                                        .helper_node = "/dev/nvidia-uvm",
                                        .node_maker = "/usr/bin/nvidia-modprobe",
                                        .node_command = "nvidia-modprobe -u -c 0",
                                        .management_library = "libnvidia-ml.so.1",
                                        .management_dll = "nvml.dll",
                                        .log_prefix = "NVRM:"},
         .wsl_gap = WslGap{.library = "/usr/lib/wsl/lib/libcuda.so.1",
                           .detail = "CUDA works there, but NVIDIA's Linux OpenCL packages do not, and installing them "
                                     "can break CUDA.",
                           .remedy = "Run the program on Windows itself, or build PoCL with its CUDA back end."},
         .windows_download = "nvidia.com/drivers"},

        {.name = "AMD",
         .pci_vendor = 0x1002,
         .vendor = "amd",
         .modules = {"amdgpu"},
         .nodes = {"/dev/kfd"},
         .windows_download = "amd.com/support"},

        {.name = "Intel",
         .pci_vendor = 0x8086,
         .accelerators_compute = false,
         .vendor = "intel-gpu",
         .preference = GpuMaker::OwnDriver,
         .modules = {"i915", "xe"},
         .windows_download = "intel.com/support"},

        {.name = "Xilinx", .pci_vendor = 0x10ee, .vendor = "xilinx", .modules = {"xocl", "xclmgmt"}},

        {.name = "Arm",
         .board_names = {"arm,mali-t*", "arm,mali-midgard", "arm,mali-bifrost*", "arm,mali-valhall*"},
         .vendor = "mali",
         .modules = {"mali", "mali_kbase", "midgard", "bifrost"},
         .nodes = {"/dev/mali0"}},

        {.name = "Qualcomm",
         .board_names = {"qcom,adreno", "qcom,adreno-gpu*", "qcom,kgsl-3d0"},
         .windows_mark = "QCOM",
         .vendor = "adreno"},

        {.name = "Tegra", .board_names = {"nvidia,gk20a", "nvidia,gm20b", "nvidia,gp10b", "nvidia,gv11b", "nvidia,ga10b"}},
        {.name = "Broadcom", .board_names = {"brcm,*-v3d"}},
        {.name = "Apple", .board_names = {"apple,agx*"}},
        {.name = "Imagination", .board_names = {"img,img-*", "img,powervr*"}, .vendor = "powervr"},

        {.name = "Vivante", .board_names = {"vivante,gc"}, .vendor = "vivante"},
    };
    return table;
}
// clang-format on

const GpuMaker* find_gpu_maker(std::string_view name) {
    return first_where(gpu_makers(), [&](const GpuMaker& maker) { return maker.name == name; });
}

const OutOfTreeModule* find_out_of_tree_module(std::string_view module) {
    for (const GpuMaker& maker : gpu_makers())
        if (maker.out_of_tree && maker.out_of_tree->name == module)
            return &*maker.out_of_tree;
    return nullptr;
}

Strings mesa_drivers_for(std::string_view module) {
    // Zink reaches a GPU through Vulkan, as Mesa does for NVIDIA's from Turing on.
    static const std::map<std::string_view, Strings> by_module{
        {"amdgpu", {"radeonsi"}},
        {"radeon", {"radeonsi", "r600"}},
        {"i915", {"iris"}},
        {"xe", {"iris"}},
        {"nouveau", {"nouveau", "zink"}},
        {"powervr", {"zink"}},
        {"msm", {"freedreno"}},
        {"panfrost", {"panfrost"}},
        {"panthor", {"panfrost"}},
        {"adreno", {"freedreno"}},
        {"asahi", {"asahi"}},
        {"v3d", {"v3d"}},
    };
    const auto found = by_module.find(module);
    return found == by_module.end() ? Strings() : found->second;
}

std::string_view first_mesa_for(std::string_view module) {
    // From Mesa's release notes, up to 25.0.
    static const std::map<std::string_view, std::string_view> by_module{
        {"amdgpu", "23.1"}, {"radeon", "23.1"}, {"xe", "24.1"}, {"panthor", "24.1"}, {"asahi", "23.3"}};
    const auto found = by_module.find(module);
    return found == by_module.end() ? "22.3" : found->second;
}

bool is_display_only(unsigned pci_vendor, unsigned pci_device) {
    static const std::vector<unsigned> display_makers{
        0x1a03, // ASPEED
        0x102b, // Matrox
        0x19e5, // Huawei iBMC
        0x18ca, // XGI
        0x126f, // Silicon Motion
        0x1013, // Cirrus Logic
        0x1234, // QEMU
        0x1b36, // QXL
        0x1af4, // virtio
        0x15ad, // VMware
        0x80ee, // VirtualBox
        0x1414, // Hyper-V and WSL
        0x1d0f, // Amazon EC2
        0x1ae0, // Google Compute Engine
        0x1ab8, // Parallels
        0x5853, // Xen
    };
    const bool is_ati_server_chip =
        pci_vendor == 0x1002 && has(std::vector<unsigned>{0x515e, 0x4752, 0x5046}, pci_device);
    return has(display_makers, pci_vendor) || is_ati_server_chip;
}

bool is_passthrough_module(std::string_view module) {
    return starts_with(module, "vfio") || module == "pci-stub" || module == "pciback";
}

} // namespace icd
