#include "discover/hardware.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "discover/device_node.h"
#include "discover/gpu_details.h"
#include "discover/process.h"
#include "knowledge/generations.h"
#include "knowledge/gpu_makers.h"
#include "knowledge/sandboxes.h"
#include "os/confinement.h"
#include "os/files.h"
#include "os/system.h"

namespace icd {
namespace {

unsigned hexadecimal(const std::string& text) {
    return static_cast<unsigned>(parse_number(text, 16).value_or(0));
}

const GpuMaker* maker_on_pci(unsigned vendor) {
    return first_where(gpu_makers(), [&](const GpuMaker& maker) { return vendor != 0 && maker.pci_vendor == vendor; });
}

/// Reads sysfs, /proc and /dev.
class Inventory {
public:
    explicit Inventory(const SystemView& view) : view_(view), disk_(view.request.hardware_root) {}

    Hardware read() const {
        Hardware hardware;
        Strings devices = disk_.expand("/sys/bus/pci/devices/*");
        std::sort(devices.begin(), devices.end());
        for (const std::string& device : devices)
            add_pci_gpu(device, hardware.gpus);
        for (const std::string& device : disk_.expand("/sys/bus/platform/devices/*"))
            add_board_gpu(device, hardware.gpus);
        for (const GpuMaker& maker : gpu_makers())
            if (maker.out_of_tree)
                add_gpus_known_only_to(*maker.out_of_tree, maker, hardware.gpus);
        hardware.sandbox = sandbox();
        hardware.sandboxed_app = view_.process.variable("FLATPAK_ID").value_or("");
        hardware.confinement = view_.request.hardware_root.empty() ? os::confinement_of("self") : Confinement();
        hardware.wsl =
            disk_.exists("/dev/dxg") || contains(lower(disk_.text("/proc/sys/kernel/osrelease")), "microsoft");
        for (const GpuMaker& maker : gpu_makers())
            if (hardware.wsl && maker.wsl_gap && disk_.exists(std::string(maker.wsl_gap->library)))
                hardware.makers_without_opencl_in_wsl.emplace_back(maker.name);
        hardware.secure_boot = has_secure_boot(disk_);
        hardware.wsl_lacks_gpu_node = hardware.wsl && !disk_.exists("/dev/dxg");
        hardware.nodes_before_probes = self_made_nodes(disk_);
        hardware.selinux_enforcing = disk_.text("/sys/fs/selinux/enforce") == "1";
        return hardware;
    }

private:
    std::string sandbox() const {
        const std::string profile =
            view_.request.security_label.empty() ? disk_.text("/proc/self/attr/current") : view_.request.security_label;
        const auto is_set = [&](const std::string& name) { return view_.process.variable(name).has_value(); };
        const auto has_value = [&](const auto& setting) {
            return view_.process.variable(setting.first) == setting.second;
        };
        const Sandbox* found = first_where(sandboxes(), [&](const Sandbox& sandbox) {
            // An unconfined snap passes its variables on to whatever it starts.
            if (!sandbox.profile_prefix.empty())
                return starts_with(profile, sandbox.profile_prefix) && !contains(profile, "(complain)");
            return any_of(sandbox.variables, is_set) || any_of(sandbox.settings, has_value) ||
                   any_of(sandbox.files, [&](const std::string& path) { return disk_.exists(path); });
        });
        return found ? std::string(found->name) : "";
    }

    /// What an out-of-tree module says of the GPU in /proc.
    std::string reported_field(const Gpu& gpu, std::string_view label) const {
        const GpuMaker* maker = find_gpu_maker(gpu.maker);
        if (!maker || !maker->out_of_tree)
            return {};
        for (const std::string& line :
             words(disk_.text(format("{}/gpus/{}/information", maker->out_of_tree->proc_folder, gpu.address)), "\n"))
            if (starts_with(line, label))
                return trim(line.substr(label.size()));
        return {};
    }

    std::string version_of(const std::string& module) const {
        std::string version = disk_.text(format("/sys/module/{}/version", module));
        // Sandboxes often show /proc and hide /sys/module.
        const OutOfTreeModule* own = find_out_of_tree_module(module);
        for (const std::string& word :
             version.empty() && own ? words(disk_.text(format("{}/version", own->proc_folder))) : Strings())
            if (version.empty() && matches(word, "*.*") && parse_number(replace_all(word, ".", "")))
                version = word;
        return version;
    }

    void read_kernel_side(const std::string& device, const GpuMaker* maker, size_t same_maker_before, Gpu& gpu) const {
        gpu.module = gpu.module.empty() ? file_name(disk_.read_link(device + "/driver")) : gpu.module;
        gpu.module_version = gpu.module.empty() ? "" : version_of(gpu.module);
        const bool vendor_module = maker && has(maker->modules, gpu.module);
        Strings paths = vendor_module ? maker->nodes : Strings();
        if (const OutOfTreeModule* own = find_out_of_tree_module(gpu.module)) {
            gpu.users_can_make_nodes = (disk_.status(std::string(own->node_maker)).mode & 04000) != 0;
            const std::string minor = reported_field(gpu, "Device Minor:");
            paths.push_back(std::string(own->numbered_node) +
                            (minor.empty() ? std::to_string(same_maker_before) : minor));
        } else if (const Strings render = disk_.expand(device + "/drm/renderD*"); !render.empty()) {
            paths.push_back("/dev/dri/" + file_name(render.front()));
        }
        gpu.nodes = mapped(paths, [&](const std::string& path) { return inspect_node(disk_, view_.process, path); });
        if (vendor_module && !maker->helper_module.empty())
            gpu.helper_module_loaded = disk_.exists(format("/sys/module/{}", maker->helper_module)) ||
                                       !disk_.exists("/sys/module/" + gpu.module);
    }

    std::string link_of(const std::string& device) const {
        const auto describe = [&](std::string_view which) {
            const std::string width = disk_.text(format("{}/{}_link_width", device, which));
            const std::string speed =
                trim(replace_all(disk_.text(format("{}/{}_link_speed", device, which)), "PCIe", ""));
            return contains(speed, "GT/s") && width != "0" ? format("x{} at {}", width, speed) : "";
        };
        const std::string now = describe("current");
        const std::string best = describe("max");
        return now.empty() || best.empty() || now == best ? now : format("{}, of {}", now, best);
    }

    std::string name_of(const Gpu& gpu) const {
        std::string name = reported_field(gpu, "Model:");
        for (const char* path : {"/usr/share/hwdata/pci.ids", "/usr/share/misc/pci.ids", "/usr/share/pci.ids"})
            if (name.empty() || name == "Unknown")
                name = name_in_pci_ids(disk_.text(path, 16 << 20), gpu.pci_vendor, gpu.pci_device);
        name = name.empty() ? format("GPU {:04x}:{:04x}", gpu.pci_vendor, gpu.pci_device) : name;
        return starts_with(name, gpu.maker) ? name : format("{} {}", gpu.maker, name);
    }

    void add_pci_gpu(const std::string& device, std::vector<Gpu>& gpus) const {
        const unsigned kind = hexadecimal(disk_.text(device + "/class")) >> 16;
        if (kind != 0x03 && kind != 0x12)
            return;
        Gpu gpu;
        gpu.address = file_name(device);
        gpu.pci_vendor = hexadecimal(disk_.text(device + "/vendor"));
        gpu.pci_device = hexadecimal(disk_.text(device + "/device"));
        const GpuMaker* maker = maker_on_pci(gpu.pci_vendor);
        // Most accelerators are NPUs, which have no OpenCL.
        const bool computes = kind == 0x03 || (maker && maker->accelerators_compute);
        if (!computes || is_display_only(gpu.pci_vendor, gpu.pci_device))
            return;
        gpu.maker = maker ? maker->name : "";
        gpu.name = name_of(gpu);
        gpu.link = link_of(device);
        read_kernel_side(device, maker, count_where(gpus, [&](const Gpu& other) { return other.maker == gpu.maker; }),
                         gpu);
        if (maker && has(maker->nodes, "/dev/kfd") && has(maker->modules, gpu.module))
            read_kfd_node(disk_, gpu);
        const Generation* generation = generation_of(gpu);
        gpu.has_small_bar = generation && generation->needs_resizable_bar && has_small_bar(disk_, device);
        gpu.has_idle_module = maker && maker->out_of_tree && gpu.module.empty() &&
                              disk_.exists(format("/sys/module/{}", maker->out_of_tree->name));
        gpu.lacks_module_file =
            maker && gpu.module.empty() && lacks_module_file(disk_, generation ? generation->modules : maker->modules);
        gpus.push_back(gpu);
    }

    void add_board_gpu(const std::string& device, std::vector<Gpu>& gpus) const {
        Strings names = words(disk_.text(device + "/of_node/compatible"), {"\0", 1});
        for (const std::string& line : names.empty() ? words(disk_.text(device + "/uevent")) : Strings())
            if (matches(line, "OF_COMPATIBLE_*=*,*")) // Docker masks /sys/firmware, where of_node leads.
                names.push_back(line.substr(line.find('=') + 1));
        for (const std::string& compatible : names)
            for (const GpuMaker& maker : gpu_makers()) {
                if (!any_of(maker.board_names,
                            [&](const std::string& pattern) { return matches(compatible, pattern); }))
                    continue;
                Gpu gpu;
                gpu.maker = maker.name;
                const Strings model = words(disk_.text(device + "/gpuinfo")); // Arm's own module has this.
                gpu.name = format("{} {}", maker.name,
                                  model.empty() ? compatible.substr(compatible.find(',') + 1) : model.front());
                gpu.compatible = compatible;
                gpu.address = file_name(device);
                read_kernel_side(device, &maker, 0, gpu);
                return gpus.push_back(gpu);
            }
    }

    /// Some sandboxes have no PCI bus in sysfs, but pass the module's own list through.
    void add_gpus_known_only_to(const OutOfTreeModule& module, const GpuMaker& maker, std::vector<Gpu>& gpus) const {
        for (const std::string& path : disk_.expand(format("{}/gpus/*", module.proc_folder))) {
            Gpu gpu;
            gpu.address = file_name(path);
            if (disk_.exists("/sys/bus/pci/devices/" + gpu.address))
                continue;
            gpu.maker = maker.name;
            gpu.pci_vendor = maker.pci_vendor;
            gpu.module = module.name;
            gpu.name = name_of(gpu);
            read_kernel_side(path, &maker, gpus.size(), gpu);
            gpus.push_back(gpu);
        }
    }

    const SystemView& view_;
    Disk disk_;
};

Hardware from_adapters(const std::vector<Adapter>& adapters) {
    Hardware hardware;
    for (const Adapter& adapter : adapters) {
        const auto field = [&, id = lower(adapter.hardware_id)](const char* label) {
            return contains(id, label) ? hexadecimal(id.substr(id.find(label) + 4, 4)) : 0;
        };
        Gpu gpu;
        gpu.name = adapter.description;
        gpu.address = adapter.pci_address;
        gpu.pci_vendor = field("ven_");
        gpu.pci_device = field("dev_");
        gpu.awaits_restart = adapter.awaits_restart;
        gpu.problem = adapter.problem;
        const GpuMaker* marked = first_where(gpu_makers(), [&](const GpuMaker& known) {
            return !known.windows_mark.empty() && contains(lower(adapter.hardware_id), lower(known.windows_mark));
        });
        const GpuMaker* maker = marked ? marked : maker_on_pci(gpu.pci_vendor);
        gpu.maker = maker ? maker->name : "";
        if (!adapter.component && (maker || gpu.pci_vendor != 0) && !is_display_only(gpu.pci_vendor, gpu.pci_device))
            hardware.gpus.push_back(gpu);
    }
    return hardware;
}

} // namespace

std::string name_in_pci_ids(std::string_view ids, unsigned vendor, unsigned device) {
    const size_t start = ids.find(format("\n{:04x}  ", vendor));
    const std::string wanted = format("\t{:04x}  ", device);
    for (size_t at = start == std::string_view::npos ? start : ids.find('\n', start + 1);
         at != std::string_view::npos;) {
        const size_t end = ids.find('\n', at + 1);
        const std::string_view line = ids.substr(at + 1, end - at - 1);
        if (starts_with(line, wanted)) // "GA102 [GeForce RTX 3090]": people know the part in brackets.
            return trim(contains(line, "[") ? line.substr(line.find('[')) : line.substr(wanted.size()), "[] \r");
        at = starts_with(line, "\t") || starts_with(line, "#") ? end : std::string_view::npos;
    }
    return {};
}

Hardware find_hardware(const SystemView& view, const std::vector<Adapter>& adapters) {
    if (view.host.windows)
        return from_adapters(adapters);
    if (view.host.offline && view.request.hardware_root.empty())
        return {};
    Hardware hardware = Inventory(view).read();
    for (const std::string witness : {"/proc/self", "/sys/devices"}) // Drivers see the real ones, whatever we read.
        if (!view.host.offline && os::link_status(witness).kind == FileKind::Absent)
            hardware.unmounted.push_back(parent_of(witness));
    return hardware;
}

} // namespace icd
