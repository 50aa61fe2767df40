// Holds the GPUs and their device nodes.
#pragma once

#include "base/host_types.h"

namespace icd {

struct DeviceNode {
    enum Access { Granted, Denied, Blocked }; ///< Blocked: the mode allows it, and a control group or policy does not.

    std::string path; ///< Its folder's, with a final slash, where that cannot be entered.
    bool exists = false;
    unsigned mode = 0;
    unsigned group = 0;
    std::string group_name;
    Access access = Granted;
    bool caller_shut_out = false;   ///< By its mode, the user who called sudo cannot open it.
    bool group_is_unmapped = false; ///< In a user namespace: it shows as nogroup, and no group inside can stand for it.
    bool is_known_to_kernel = false; ///< Sysfs lists it, so its module is loaded.
};

struct Gpu {
    /// Device Manager's codes.
    enum Problem : unsigned { needs_restart = 14, is_disabled = 22, has_no_driver = 28, has_failed = 43 };

    std::string name;
    std::string maker;   ///< A row of the table of makers, or empty.
    std::string address; ///< On PCI, or a platform device's name.
    unsigned pci_vendor = 0;
    unsigned pci_device = 0;
    std::string module;
    std::string module_version;
    bool helper_module_loaded = true;
    std::string link; ///< "x16 at 32.0 GT/s", and its maximum if that is more.
    bool awaits_restart = false;
    bool users_can_make_nodes = false; ///< A setuid program loads its modules and makes its nodes for anyone.
    std::vector<DeviceNode> nodes;
    unsigned problem = 0;   ///< Device Manager's code.
    std::string compatible; ///< In the device tree.
    unsigned gfx_target = 0;
    double memory_gbps = 0;          ///< Its memory's limit, where KFD gives the clock and the width.
    std::optional<size_t> kfd_index; ///< Among the GPUs that AMD's compute interface lists.
    bool missing_from_kfd = false;
    bool has_small_bar = false;
    bool lacks_module_file = false; ///< For the running kernel. Looked for only where none is bound.
    bool has_idle_module = false;   ///< Its module is loaded, and has not taken it.
};

struct Hardware {
    std::vector<Gpu> gpus;
    std::string sandbox;
    std::string sandboxed_app; ///< Flatpak's id for it.
    Confinement confinement;   ///< That icd-doctor and its probes are under.
    bool wsl = false;
    Strings makers_without_opencl_in_wsl; ///< Those whose GPU is there all the same.
    bool selinux_enforcing = false;
    bool secure_boot = false;
    bool wsl_lacks_gpu_node = false;
    Strings unmounted;           ///< Of /proc and /sys.
    Strings nodes_before_probes; ///< Of those that a driver makes when root runs it.
    Strings nodes_made_by_probes;
};

} // namespace icd
