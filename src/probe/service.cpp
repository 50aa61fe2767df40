#include "probe/service.h"

#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "discover/device_node.h"
#include "discover/process.h"
#include "knowledge/sandboxes.h"
#include "os/confinement.h"
#include "os/files.h"
#include "os/system.h"

namespace icd {
namespace {

constexpr size_t most_denials = 3;

std::string text_of(const std::string& process, const char* part) {
    return trim(os::text_if_readable(format("/proc/{}/{}", process, part), 64 << 10));
}

std::string sandbox_above(std::string process) {
    for (int depth = 0; depth < 32 && !process.empty() && process != "0"; ++depth) {
        const std::string stat = text_of(process, "stat");
        const Strings fields = words(stat.substr(stat.rfind(')') + 1)); // State, then parent.
        process = fields.size() > 1 ? fields[1] : "";
        const std::string name = text_of(process, "comm");
        if (const Sandbox* found =
                first_where(sandboxes(), [&](const Sandbox& s) { return !name.empty() && s.ancestor == name; }))
            return std::string(found->name);
    }
    return {};
}

void find_unit(const std::string& process, Service& service) {
    for (const std::string& line : words(text_of(process, "cgroup"), "\n"))
        if (ends_with(line, ".service") && (starts_with(line, "0::") || contains(line, "name=systemd"))) {
            service.unit = file_name(line);
            service.is_users_unit = contains(line, "/user@");
        }
}

void take_settings(const UnitSettings& settings, DescribedService& described, double seconds) {
    Service& service = described.service;
    // systemd shows its defaults for a unit that does not exist.
    described.properties =
        properties_to_copy(settings, read_unit_settings("icd-doctor-defaults.service", service.is_users_unit, seconds));
    for (const std::string& property : settings.empty() ? Strings() : described.properties)
        add_once(service.hardening, property.substr(0, property.find('=')));
    service.allowed_devices = allowed_devices_in(settings);
}

void read_settings(DescribedService& described, double seconds) {
    const Service& service = described.service;
    if (!service.unit.empty() && !(service.is_users_unit && os::elevated())) // Root would ask its own manager.
        take_settings(read_unit_settings(service.unit, service.is_users_unit, seconds), described, seconds);
}

void take_label(const std::string& label, bool is_apparmor, DescribedService& described) {
    if (label.empty() || label == os::confinement_of("self").label)
        return;
    if (is_apparmor && os::can_take_label(label)) {
        described.label_to_take = label;
        return;
    }
    Service& service = described.service;
    service.security_label = label;
    service.is_apparmor = is_apparmor;
    const Strings marks = words("/dev/dri /dev/nvidia /dev/kfd /dev/mali renderD OpenCL opencl dri_device_t "
                                "xserver_misc_device_t hsa_device_t");
    for (const std::string& line : os::kernel_complaints("/dev/kmsg"))
        if ((contains(line, format("profile=\"{}\"", label)) ||
             (contains(line, "scontext=" + label) && !contains(line, "permissive=1"))) &&
            any_of(marks, [&](const std::string& mark) { return contains(line, mark); }) &&
            service.denials.size() < most_denials)
            service.denials.push_back(line);
}

/// The profile that the kernel attaches to this program by its path.
std::string profile_attached_to(const std::string& program) {
    const Disk disk("");
    for (const std::string& folder : disk.expand("/sys/kernel/security/apparmor/policy/profiles/*"))
        if (disk.text(folder + "/mode") == "enforce" && matches(os::real_path(program), disk.text(folder + "/attach")))
            return disk.text(folder + "/name");
    return {};
}

Strings nodes_needed(const Facts& facts, std::vector<DeviceTest> tests) {
    Strings paths;
    const auto add = [&](const std::vector<DeviceNode>& nodes) {
        for (const DeviceNode& node : nodes)
            add_once(paths, node.path);
    };
    for (const Gpu& gpu : facts.hardware.gpus)
        add(gpu.nodes);
    for (const Driver& driver : facts.drivers)
        add(driver.probe.recording.value_or(Recording()).tried_nodes);
    append(tests, facts.tests);
    for (const DeviceTest& test : tests)
        add(test.probe.recording.value_or(Recording()).tried_nodes);
    // They come from a process that the service's account could have swayed.
    erase_where(paths, [](const std::string& path) {
        return !is_within(normalized(path), "/dev") || !os::device_number(path);
    });
    return paths;
}

} // namespace

DescribedService describe_process(uint64_t process, double seconds) {
    const std::string id = std::to_string(process);
    DescribedService described;
    Service& service = described.service;
    service.process = process;
    service.has_own_files = !(os::status(format("/proc/{}/root/.", id)).id == os::status("/").id);
    service.is_rootless = text_of(id, "uid_map") != text_of("self", "uid_map");
    service.name = text_of(id, "comm");
    service.sandbox = service.has_own_files ? sandbox_above(id) : "";
    find_unit(id, service);
    read_settings(described, seconds);
    const Confinement confinement = os::confinement_of(id);
    service.has_own_call_filter = confinement.call_filters > os::confinement_of("self").call_filters;
    service.most_tasks = confinement.most_tasks;
    service.most_memory = confinement.most_memory;
    take_label(confinement.label, confinement.is_apparmor, described);
    return described;
}

DescribedService describe_unit(const std::string& name, double seconds) {
    DescribedService described;
    Service& service = described.service;
    const auto exists = [](const UnitSettings& settings) {
        return !settings.empty() && setting_of(settings, "LoadState") != "not-found";
    };
    UnitSettings settings = os::elevated() ? UnitSettings() : read_unit_settings(name, true, seconds);
    service.is_users_unit = exists(settings);
    if (!service.is_users_unit)
        settings = read_unit_settings(name, false, seconds);
    if (settings.empty())
        throw UsageError(format("--unit {}: systemd does not answer, or refuses that name.", name));
    if (!exists(settings))
        throw UsageError(format("--unit {}: there is no such unit.{}", name,
                                os::elevated() ? " For a user's own unit, run this as that user." : ""));
    service.name = service.unit = setting_of(settings, "Id");
    if (!ends_with(service.unit, ".service") || setting_of(settings, "LoadState") != "loaded")
        throw UsageError(
            format("--unit {}: it is {}.", name,
                   ends_with(service.unit, ".service") ? setting_of(settings, "LoadState") : "no service"));
    if (!service.is_users_unit && !os::elevated())
        throw Failure(format("only root may examine {}; run this with sudo", service.unit));
    take_settings(settings, described, seconds);
    service.has_own_files = has(service.hardening, "RootDirectory") || has(service.hardening, "RootImage");
    service.shares_device_policy = true;
    service.most_tasks = parse_number(setting_of(settings, "TasksMax"));
    service.most_memory = parse_number(setting_of(settings, "MemoryMax"));
    const Strings start = words(setting_of(settings, "ExecStart")); // "{ path=/usr/bin/x ; argv[]=...".
    const std::string named = setting_of(settings, "AppArmorProfile");
    take_label(!named.empty()     ? named.substr(starts_with(named, "-") ? 1 : 0)
               : start.size() > 1 ? profile_attached_to(replace_all(start[1], "path=", ""))
                                  : "",
               true, described);
    return described;
}

void add_service(Service service, Facts& facts, const std::vector<DeviceTest>& more_tests) {
    const Disk disk("");
    const Process own = describe_own_process();
    for (const std::string& path : nodes_needed(facts, more_tests)) {
        service.host_nodes.push_back(inspect_node(disk, own, path));
        if (const auto number = os::device_number(path);
            number && service.allowed_devices && !allows(*service.allowed_devices, *number, disk.text("/proc/devices")))
            service.refused_nodes.push_back(path);
    }
    facts.hardware.sandbox = facts.hardware.sandbox.empty() ? service.sandbox : facts.hardware.sandbox;
    facts.service = service;
}

void add_own_service(Facts& facts) {
    const Request& request = facts.request;
    if (facts.host.windows || facts.host.offline || !request.hardware_root.empty() || !facts.hardware.sandbox.empty() ||
        !(request.unit + request.process_id + request.user).empty())
        return;
    facts.hardware.sandbox = sandbox_above("self");
    DescribedService described;
    Service& service = described.service;
    find_unit("self", service);
    // A login, and a terminal on a desktop, may lie in some unit's control group too.
    const bool is_units_own = service.is_users_unit
                                  ? facts.process.variable("SYSTEMD_EXEC_PID") == os::read_link("/proc/self")
                                  : parse_number(text_of("self", "loginuid")).value_or(UINT32_MAX) == UINT32_MAX;
    if (service.unit.empty() || !is_units_own || !facts.hardware.sandbox.empty())
        return;
    service.name = service.unit;
    service.shares_device_policy = true;
    read_settings(described, request.timeout);
    add_service(service, facts);
}

} // namespace icd
