// Holds one row for each generation of GPUs. generations.h explains the fields, and `make docs` makes docs/gpus.md.

#include "knowledge/generations.h"

namespace icd {

// clang-format off
const std::vector<Generation>& generations() {
    constexpr Source nvidia{"nvGpus.h in NVIDIA/nvidia-installer 590.48.01", "2025-12"};
    constexpr Source open_modules{"README.md in NVIDIA/open-gpu-kernel-modules, at each release to 595.45.04", "2026-03"};
    constexpr Source intel{"devices_base.inl in intel/compute-runtime, at each release; Linux's intel/pciids.h", "2026-08"};
    constexpr Source rocm{"rocclr/device/device.cpp in ROCm/clr, at each release to 6.2.2", "2024-10"};
    constexpr Source the_rock{"therock_amdgpu_targets.cmake in ROCm/TheRock", "2026-08"};
    constexpr Source boards{"public reports on these boards; no such driver was run", "2026-12"};
    constexpr std::string_view only_open_module = "Only NVIDIA's open kernel module can drive it.";
    const Strings own_nvidia{"nvidia"};
    const Strings i915{"i915"};
    const Strings i915_or_xe{"i915", "xe"};
    const Strings xe{"xe"};
    const Strings amdgpu{"amdgpu"};
    // The first row that fits wins.
    static const std::vector<Generation> table{
        {.maker = "NVIDIA", .name = "Fermi",
         .devices = {{0x06c0, 0x06df}, {0x0dc0, 0x0f06}, {0x1040, 0x109b}, {0x1140, 0x1140}, {0x1200, 0x1251}},
         .modules = own_nvidia, .drivers = {{"nvidia", "", "391", "390"}}, .source = nvidia},
        {.maker = "NVIDIA", .name = "Kepler (GRID)", .devices = {{0x0fef, 0x0ff2}, {0x11bf, 0x11bf}},
         .modules = own_nvidia, .drivers = {{"nvidia", "", "368", "367"}}, .source = nvidia},
        {.maker = "NVIDIA", .name = "Kepler", .devices = {{0x0fa0, 0x103f}, {0x1180, 0x11ff}, {0x1280, 0x133f}},
         .modules = own_nvidia, .drivers = {{"nvidia", "", "480", "470"}}, .source = nvidia},
        {.maker = "NVIDIA", .name = "Tesla or older", .devices = {{0x0001, 0x133f}},
         .modules = own_nvidia, .drivers = {{"nvidia", "", "343", "340"}}, .has_rusticl = false, .source = nvidia},
        {.maker = "NVIDIA", .name = "Maxwell, Pascal or Volta", .devices = {{0x1340, 0x1df6}},
         .modules = own_nvidia, .drivers = {{"nvidia", "", "590", "580"}},
         .remark = "NVIDIA's open kernel module cannot drive it; it needs the proprietary one.", .source = nvidia},
        {.maker = "NVIDIA", .name = "Ada or Hopper", .devices = {{0x2300, 0x237f}, {0x2680, 0x28ff}},
         .modules = own_nvidia, .drivers = {{"nvidia", "520"}}, .source = open_modules},
        {.maker = "NVIDIA", .name = "Turing or Ampere", .devices = {{0x1e02, 0x25ff}},
         .modules = own_nvidia, .drivers = {{"nvidia"}}, .source = nvidia},
        {.maker = "NVIDIA", .name = "Blackwell (B300 or GB10)", .devices = {{0x2e00, 0x2e7f}, {0x3180, 0x3340}},
         .modules = own_nvidia, .drivers = {{"nvidia", "580"}}, .remark = only_open_module, .source = open_modules},
        {.maker = "NVIDIA", .name = "Blackwell", .devices = {{0x2900, 0x2fff}},
         .modules = own_nvidia, .drivers = {{"nvidia", "570"}}, .remark = only_open_module, .source = open_modules},
        {.maker = "Tegra", .name = "Jetson", .board_names = {"nvidia,*"}, .has_rusticl = false,
         .remark = "NVIDIA offers CUDA on Jetson, and no OpenCL. PoCL can be built with a CUDA back end.", .source = boards},

        {.maker = "Intel", .name = "Haswell",
         .devices = {{0x0400, 0x042f}, {0x0a00, 0x0a2f}, {0x0c00, 0x0c2f}, {0x0d00, 0x0d3f}}, .modules = i915, .has_rusticl = false,
         .remark = "Only Beignet, which is no longer maintained, ever served it.", .source = intel},
        {.maker = "Intel", .name = "Ivy Bridge or older",
         .devices = {{0x0042, 0x0176}, {0x0f30, 0x0f33}, {0x2500, 0x2eff}, {0xa001, 0xa012}}, .modules = i915, .has_rusticl = false,
         .source = intel},
        {.maker = "Intel", .name = "Gen8 to Gen11 (Broadwell to Jasper Lake)",
         .devices = {{0x0a84, 0x0a84}, {0x1600, 0x16ff}, {0x1900, 0x19ff}, {0x1a84, 0x1a85}, {0x22b0, 0x22b3}, {0x3184, 0x3185},
                     {0x3e00, 0x3eff}, {0x4500, 0x45ff}, {0x4e00, 0x4eff}, {0x5900, 0x59ff}, {0x5a84, 0x5a85}, {0x87c0, 0x87ca},
                     {0x8a00, 0x8aff}, {0x9840, 0x9842}, {0x9905, 0x9908}, {0x9b00, 0x9bff}, {0xff05, 0xff05}},
         .modules = i915, .drivers = {{"intel-gpu", "", "24.35"}, {"intel-gpu-legacy1"}},
         .remark = "Intel's runtime dropped Gen8 to Gen11 with release 24.35. From then on, this GPU needs the legacy1 runtime.",
         .source = intel},
        {.maker = "Intel", .name = "Gen12 (Tiger, Rocket or Alder Lake; DG1)",
         .devices = {{0x4626, 0x46d4}, {0x4905, 0x4909}, {0x4c80, 0x4c9a}, {0x9a40, 0x9af8}},
         .modules = i915_or_xe, .drivers = {{"intel-gpu"}}, .source = intel},
        {.maker = "Intel", .name = "Alchemist", .devices = {{0x4f80, 0x4f8c}, {0x5690, 0x56c2}},
         .modules = i915, .drivers = {{"intel-gpu"}}, .needs_resizable_bar = true, .source = intel},
        {.maker = "Intel", .name = "Ponte Vecchio", .devices = {{0x0b69, 0x0bdb}},
         .modules = i915_or_xe, .drivers = {{"intel-gpu"}}, .has_rusticl = false, .source = intel},
        {.maker = "Intel", .name = "Raptor Lake", .devices = {{0xa720, 0xa7ad}},
         .modules = i915_or_xe, .drivers = {{"intel-gpu", "22.16"}}, .source = intel},
        {.maker = "Intel", .name = "Arrow Lake",
         .devices = {{0x7d41, 0x7d41}, {0x7d51, 0x7d51}, {0x7d67, 0x7d67}, {0x7dd1, 0x7dd1}, {0xb640, 0xb640}},
         .modules = i915_or_xe, .drivers = {{"intel-gpu", "23.43"}}, .source = intel},
        {.maker = "Intel", .name = "Meteor Lake", .devices = {{0x7d40, 0x7dd5}},
         .modules = i915_or_xe, .drivers = {{"intel-gpu", "22.53"}}, .source = intel},
        {.maker = "Intel", .name = "Lunar Lake", .devices = {{0x6420, 0x64b0}},
         .modules = xe, .drivers = {{"intel-gpu", "24.31"}}, .source = intel},
        {.maker = "Intel", .name = "Battlemage", .devices = {{0xe202, 0xe223}},
         .modules = xe, .drivers = {{"intel-gpu", "24.31"}}, .needs_resizable_bar = true, .source = intel},
        {.maker = "Intel", .name = "Panther Lake", .devices = {{0xb080, 0xb0ff}},
         .modules = xe, .drivers = {{"intel-gpu", "25.05"}}, .source = intel},
        {.maker = "Intel", .name = "Wildcat Lake", .devices = {{0xfd80, 0xfd81}},
         .modules = xe, .drivers = {{"intel-gpu", "25.27"}}, .source = intel},
        {.maker = "Intel", .name = "Nova Lake S or Crescent Island", .devices = {{0xd740, 0xd74b}, {0x674c, 0x6750}},
         .modules = xe, .drivers = {{"intel-gpu", "26.01"}}, .source = intel},
        {.maker = "Intel", .name = "Nova Lake P", .devices = {{0xd750, 0xd75f}},
         .modules = xe, .drivers = {{"intel-gpu", "26.18"}}, .source = intel},

        {.maker = "AMD", .name = "TeraScale or older",
         .devices = {{0x3150, 0x5fff}, {0x6700, 0x677f}, {0x6840, 0x685f}, {0x6880, 0x68ff}, {0x7100, 0x72ff}, {0x7834, 0x796e},
                     {0x9400, 0x980a}, {0x9900, 0x99a4}},
         .modules = {"radeon"}, .has_rusticl = false,
         .remark = "Mesa's Clover served some of these, until Mesa 25.2 removed it.", .source = rocm},
        {.maker = "AMD", .name = "GCN 1 or 2 (gfx6, gfx7)",
         .devices = {{0x1304, 0x131d}, {0x6600, 0x666f}, {0x6780, 0x67bf}, {0x6800, 0x683f}, {0x9830, 0x985f}},
         .gfx_targets = {{60000, 79999}}, .modules = {"radeon", "amdgpu"}, .source = rocm},
        {.maker = "AMD", .name = "Polaris or GCN 3 (gfx8)",
         .devices = {{0x67c0, 0x67ff}, {0x6900, 0x699f}, {0x6fdf, 0x6fdf}, {0x7300, 0x730f}, {0x9870, 0x98e4}},
         .gfx_targets = {{80000, 89999}}, .modules = amdgpu, .drivers = {{"amd", "", "6.0"}},
         .remark = "Up to 5.7, ROCm served it only with ROC_ENABLE_PRE_VEGA=1, or as Debian builds it.", .source = rocm},
        {.maker = "AMD", .name = "CDNA", .devices = {{0x7388, 0x7390}, {0x7408, 0x7410}, {0x74a0, 0x74bf}, {0x75a0, 0x75bf}},
         .gfx_targets = {{90008, 90008}, {90010, 90010}, {90400, 90599}}, .modules = amdgpu, .drivers = {{"amd"}},
         .has_rusticl = false, .source = the_rock},
        {.maker = "AMD", .name = "Vega",
         .devices = {{0x15d8, 0x15e7}, {0x1636, 0x1638}, {0x164c, 0x164c}, {0x66a0, 0x66af}, {0x6860, 0x687f}, {0x69a0, 0x69af}},
         .gfx_targets = {{90000, 90012}}, .modules = amdgpu, .drivers = {{"amd"}}, .passes_for = "9.0.0", .source = the_rock},
        {.maker = "AMD", .name = "RDNA 1", .devices = {{0x13db, 0x13fe}, {0x7310, 0x7362}},
         .gfx_targets = {{100100, 100199}}, .modules = amdgpu, .drivers = {{"amd"}}, .source = the_rock},
        {.maker = "AMD", .name = "RDNA 2",
         .devices = {{0x13c0, 0x13c0}, {0x1435, 0x1435}, {0x1506, 0x1506}, {0x163f, 0x163f}, {0x164d, 0x164e}, {0x1681, 0x1681},
                     {0x73a0, 0x73ef}, {0x73ff, 0x73ff}, {0x7420, 0x743f}},
         .gfx_targets = {{100300, 100399}}, .modules = amdgpu, .drivers = {{"amd"}}, .passes_for = "10.3.0", .source = the_rock},
        {.maker = "AMD", .name = "RDNA 3", .devices = {{0x15bf, 0x15c8}, {0x164f, 0x164f}, {0x1900, 0x1901}, {0x73f0, 0x73f0}, {0x7440, 0x749f}},
         .gfx_targets = {{110000, 110099}}, .modules = amdgpu, .drivers = {{"amd"}}, .passes_for = "11.0.0", .source = rocm},
        {.maker = "AMD", .name = "RDNA 3.5", .devices = {{0x1114, 0x1114}, {0x150e, 0x150e}, {0x1586, 0x1586}, {0x1902, 0x1902}},
         .gfx_targets = {{110500, 110599}}, .modules = amdgpu, .drivers = {{"amd", "6.0"}}, .passes_for = "11.0.0", .source = rocm},
        {.maker = "AMD", .name = "RDNA 4", .devices = {{0x7550, 0x7551}, {0x7590, 0x7590}},
         .gfx_targets = {{120000, 120099}}, .modules = amdgpu, .drivers = {{"amd", "6.2"}}, .first_mesa = "25.0", .source = rocm},

        {.maker = "Arm", .name = "Mali (Midgard, Bifrost or Valhall)", .board_names = {"arm,mali-*"},
         .modules = {"mali", "panfrost", "panthor"}, .drivers = {{"mali"}},
         .remark = "libmali works with the board maker's kernel module, and Rusticl with panfrost or panthor.", .source = boards},
        {.maker = "Qualcomm", .name = "Adreno", .board_names = {"qcom,*"},
         .modules = {"adreno", "msm", "kgsl-3d"}, .drivers = {{"adreno"}},
         .remark = "Qualcomm's own library works with its kgsl module, and Rusticl with the kernel's msm.", .source = boards},
        {.maker = "Apple", .name = "Apple silicon", .board_names = {"apple,*"}, .modules = {"asahi"},
         .source = {"Mesa 26.1, on its own stand-in for the kernel", "2026-12"}},
    };
    return table;
}

// From README.md in NVIDIA/open-gpu-kernel-modules, at each release from 535 to 595.45.04. The T4 and the CMP cards
// are left out, because they were served for years before it listed them.
const std::vector<LateModels>& late_models() {
    static const std::vector<LateModels> table{
        {"NVIDIA", "535", {0x20bd, 0x20fd, 0x2321, 0x2329, 0x232c, 0x233a, 0x2342, 0x2584, 0x2685, 0x26b2, 0x26b3, 0x26b9, 0x26ba,
                           0x27b1, 0x27b2, 0x27b6, 0x27fb, 0x28b9, 0x28ba, 0x28bb}},
        {"NVIDIA", "550", {0x2335, 0x25b0, 0x25b2, 0x2702, 0x2705, 0x2709, 0x2783, 0x2788, 0x2808, 0x2822, 0x28a3, 0x28b0, 0x28e3}},
        {"NVIDIA", "555", {0x2689}},
        {"NVIDIA", "565", {0x233b, 0x2348}},
        {"NVIDIA", "575", {0x2bb5, 0x2d83}},
        {"NVIDIA", "580", {0x230e, 0x29bb, 0x2b8c, 0x2bb2, 0x2bb9, 0x2bbc, 0x2c3a, 0x2c77}},
    };
    return table;
}
// clang-format on

} // namespace icd
