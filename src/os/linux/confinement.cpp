// Reads and copies security labels, seccomp's state and control groups.

#include "os/confinement.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "base/stopwatch.h"
#include "os/files.h"
#include "os/linux/kernel_supplement.h"
#include "os/posix/descriptor.h"
#include "os/posix/flavour.h"

#include <array>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

namespace icd::os {
namespace {

/// Of a line such as "Threads: 3" in a file of /proc.
uint64_t number_in(const std::string& text, const std::string& label) {
    const size_t at = text.find(format("\n{}:", label));
    const Strings fields = at == std::string::npos ? Strings() : words(text.substr(at, 64));
    return fields.size() > 1 ? parse_number(fields[1]).value_or(0) : 0;
}

bool write_setting(const std::string& path, std::string_view text) {
    const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    return file && write_all(file.get(), text);
}

/// An empty controller means version 2. Empty if there is none.
std::string group_folder(const std::string& process, const std::string& controller) {
    const std::vector<Mount> mounts = mount_table();
    const Mount* mount = first_where(mounts, [&](const Mount& m) {
        return controller.empty() ? m.type == "cgroup2" : m.type == "cgroup" && has(m.options, controller);
    });
    for (const std::string& line : words(text_if_readable(format("/proc/{}/cgroup", process), 64 << 10), "\n"))
        if (const Strings fields = split(line, ':'); mount && fields.size() > 2 && fields[1] == controller)
            return mount->point + icd::join({fields.begin() + 2, fields.end()}, ":");
    return {};
}

// Version 2 keeps a device policy as BPF programs. Older headers lack these names of bpf(2).
enum BpfCommand { Attach = 8, DescriptorById = 13, Query = 16 };
constexpr uint32_t for_devices = 6;

union BpfArguments {
    std::array<uint64_t, 16> whole;
    std::array<uint32_t, 4> fields;
    struct {
        uint32_t group, kind, query_flags, attach_flags;
        uint64_t ids;
        uint32_t count;
    } query;
};

long call_bpf(BpfCommand command, BpfArguments& arguments) {
    return syscall(SYS_bpf, command, &arguments, sizeof arguments);
}

long call_bpf(BpfCommand command, const std::array<uint32_t, 4>& fields) {
    BpfArguments arguments{};
    arguments.fields = fields;
    return call_bpf(command, arguments);
}

/// With those that it inherits.
std::optional<std::vector<uint32_t>> device_programs_of(const std::string& group) {
    constexpr uint32_t effective = 1;
    const Descriptor folder(open(group.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    std::vector<uint32_t> ids(64);
    BpfArguments arguments{};
    arguments.query = {static_cast<uint32_t>(folder.get()),     for_devices, effective, 0,
                       reinterpret_cast<uintptr_t>(ids.data()), 64};
    if (!folder || call_bpf(Query, arguments) != 0)
        return std::nullopt;
    ids.resize(arguments.query.count);
    return ids;
}

bool attach(uint32_t id, const std::string& group) {
    constexpr uint32_t beside_others = 2;
    const Descriptor folder(open(group.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    const Descriptor program(static_cast<int>(call_bpf(DescriptorById, {id})));
    return folder && program &&
           call_bpf(Attach, {static_cast<uint32_t>(folder.get()), static_cast<uint32_t>(program.get()), for_devices,
                             beside_others}) == 0;
}

} // namespace

Confinement confinement_of(const std::string& process) {
    Confinement confinement;
    const std::string label = trim(until_nul(text_if_readable(format("/proc/{}/attr/current", process), 1024)));
    // AppArmor adds the mode, and refuses nothing in the others.
    confinement.is_apparmor = ends_with(label, " (enforce)") || ends_with(label, " (kill)");
    if (confinement.is_apparmor)
        confinement.label = label.substr(0, label.rfind(" ("));
    else if (split(label, ':').size() >= 3 && !contains(label, "unconfined") && !ends_with(label, ")"))
        confinement.label = label;
    const std::string state = text_if_readable(format("/proc/{}/status", process), 64 << 10);
    confinement.call_filters =
        std::max<uint64_t>(number_in(state, "Seccomp_filters"), number_in(state, "Seccomp") != 0 ? 1 : 0);
    if (const uint64_t tasks = control_group_limit("pids", "pids.max", process); tasks != UINT64_MAX)
        confinement.most_tasks = tasks;
    const uint64_t memory = std::min(control_group_limit("memory", "memory.max", process),
                                     control_group_limit("memory", "memory.limit_in_bytes", process));
    if (memory < uint64_t{1} << 60) // Version 1 spells "no limit" as a huge number.
        confinement.most_memory =
            memory + std::min(control_group_limit("memory", "memory.swap.max", process),
                              number_in(text_if_readable("/proc/meminfo", 64 << 10), "SwapTotal") << 10);
    return confinement;
}

Footprint own_footprint() {
    // A plain read, since a driver's threads are running and the guard against dead mounts would fork.
    std::array<char, 8 << 10> state{};
    const Descriptor file(open("/proc/self/status", O_RDONLY | O_CLOEXEC));
    if (!file || read(file.get(), state.data(), state.size() - 1) <= 0)
        return {};
    return {number_in(state.data(), "Threads"), number_in(state.data(), "RssAnon") << 10};
}

void take_label(const std::string& profile) {
    if (!write_setting("/proc/self/attr/current", "changeprofile " + profile))
        fail("take on the AppArmor profile", profile);
}

bool can_take_label(const std::string& profile) {
    const std::string order = "changeprofile " + profile;
    const pid_t child = fork();
    if (child == 0)
        _exit(write_setting("/proc/self/attr/current", order) ? 0 : 1);
    int status = 1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

DevicePolicyCopy::DevicePolicyCopy(uint64_t process) {
    // In version 1 this controller has groups of its own, which count nothing.
    if (const std::string theirs = group_folder(std::to_string(process), "devices"); !theirs.empty()) {
        const bool is_shared = theirs == group_folder("self", "devices");
        is_faithful_ = is_shared || can_write(join_path(theirs, "cgroup.procs"));
        group_ = is_faithful_ && !is_shared ? theirs : "";
        return;
    }
    const std::string ours = group_folder("self", "");
    const std::string theirs = group_folder(std::to_string(process), "");
    auto wanted = device_programs_of(theirs);
    const std::vector<uint32_t> held = device_programs_of(ours).value_or(std::vector<uint32_t>());
    if (wanted)
        erase_where(*wanted, [&](uint32_t id) { return has(held, id); });
    is_faithful_ = ours == theirs || (wanted && wanted->empty());
    const std::string copy = join_path(ours, format("icd-doctor-{}", getpid()));
    if (is_faithful_ || !wanted || mkdir(copy.c_str(), 0755) != 0)
        return;
    group_ = copy;
    is_ours_ = true;
    is_faithful_ = !any_of(*wanted, [&](uint32_t id) { return !attach(id, copy); });
}

DevicePolicyCopy::~DevicePolicyCopy() {
    if (!is_ours_)
        return;
    write_setting(join_path(group_, "cgroup.kill"), "1");
    for (const Stopwatch waited; rmdir(group_.c_str()) != 0 && waited.seconds() < 3;)
        usleep(5000);
}

void DevicePolicyCopy::join() const {
    if (is_faithful_ && !group_.empty() && !write_setting(join_path(group_, "cgroup.procs"), "0"))
        fail("join", group_);
}

} // namespace icd::os
