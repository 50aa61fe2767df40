// Describes what each maker's GPUs need from the kernel before a driver can reach them.
#pragma once

#include "base/text.h"

namespace icd {

/// A kernel module that is shipped with its library, and does without the kernel's usual GPU interface.
struct OutOfTreeModule {
    std::string_view name;
    std::string_view proc_folder;        ///< Holds its version, and a folder for each GPU.
    std::string_view numbered_node;      ///< Each GPU's node is this and a number.
    std::string_view helper_node;        ///< Appears only once the helper module is loaded.
    std::string_view node_maker;         ///< A program that makes the nodes, for any user if it is setuid,
    std::string_view node_command;       ///< and how root runs it.
    std::string_view management_library; ///< Has NVML's interface, and tells who holds the GPU's memory.
    std::string_view management_dll;
    std::string_view log_prefix; ///< Of its lines in the kernel's log.
};

/// A maker whose GPUs compute under WSL 2, but not through OpenCL.
struct WslGap {
    std::string_view library; ///< Shows that such a GPU is there.
    std::string_view detail;
    std::string_view remedy;
};

struct GpuMaker {
    enum Preference {
        OwnDriver,  ///< Mesa is advised only where the maker's kernel module is not the one in use.
        Either,     ///< Both are advised, and only Mesa where the maker's module is not in use.
        AlwaysBoth, ///< The maker's driver is worth a change of module.
    };

    std::string_view name = {};
    unsigned pci_vendor = 0;
    bool accelerators_compute = true;   ///< Its PCI accelerators have OpenCL, and are not just NPUs.
    Strings board_names = {};           ///< In the device tree, with `*` as in a shell.
    std::string_view windows_mark = {}; ///< In an adapter's hardware id, for a GPU that is not on PCI.
    std::string_view vendor = {};       ///< The id of the driver to recommend.
    Preference preference = Either;
    Strings modules = {};                ///< The kernel modules that this driver works with.
    std::string_view helper_module = {}; ///< Needed for compute as well.
    Strings nodes = {};                  ///< Device nodes, apart from the GPU's own.
    std::optional<OutOfTreeModule> out_of_tree = {};
    std::optional<WslGap> wsl_gap = {};
    std::string_view windows_download = {};
};

const std::vector<GpuMaker>& gpu_makers();
const GpuMaker* find_gpu_maker(std::string_view name);
const OutOfTreeModule* find_out_of_tree_module(std::string_view module);
/// Mesa's names for the GPUs of a kernel module. Empty if it has no driver for them.
Strings mesa_drivers_for(std::string_view module);
/// The first Mesa whose Rusticl serves them. Where that is not known, the one that brought Rusticl.
std::string_view first_mesa_for(std::string_view module);
/// Server management chips and virtual displays.
bool is_display_only(unsigned pci_vendor, unsigned pci_device);
/// It holds a GPU for a virtual machine.
bool is_passthrough_module(std::string_view module);

} // namespace icd
