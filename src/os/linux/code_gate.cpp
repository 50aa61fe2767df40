#include "os/linux/code_gate.h"

#include "base/paths.h"
#include "os/files.h"
#include "os/linux/other_process.h"
#include "os/read_failures.h"
#include "os/system.h"

#include <array>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

namespace icd::os {
namespace {

// From seccomp_unotify(2). The headers that a release is built with are older than these.
struct Notification {
    uint64_t id;
    uint32_t thread;
    uint32_t flags;
    seccomp_data call;
};
struct Response {
    uint64_t id;
    int64_t value;
    int32_t error;
    uint32_t flags;
};
constexpr unsigned long receive_request = _IOWR('!', 0, Notification);
constexpr unsigned long send_request = _IOWR('!', 1, Response);
constexpr unsigned long set_flags_request = _IOW('!', 4, uint64_t);
constexpr uint64_t wake_on_same_core = 1;
constexpr uint32_t notify_action = 0x7fc00000;
constexpr uint32_t continue_flag = 1;
constexpr unsigned set_filter = 1;
constexpr unsigned keep_speculation = 4; ///< Or older kernels would slow a processor's kernels down.
constexpr unsigned new_listener = 8;

struct Calls {
    uint32_t architecture;
    uint32_t seccomp;
    uint32_t mmap;
    uint32_t execve;
    uint32_t execveat;
};
#if defined(__x86_64__) && defined(__LP64__)
constexpr Calls calls{0xc000003e, 317, 9, 59, 322};
#elif defined(__aarch64__) && defined(__AARCH64EL__)
constexpr Calls calls{0xc00000b7, 277, 222, 221, 281};
#else
constexpr Calls calls{};
#endif

bool is_possible() {
    const auto is_own_proc = [] { return read_link("/proc/self") == std::to_string(getpid()); };
    return calls.architecture != 0 && !version_less(kernel_name(), "Linux 5.5") &&
           if_readable(is_own_proc).value_or(false);
}

Descriptor install_filter() {
    const auto load = [](size_t offset) -> sock_filter {
        return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<uint32_t>(offset));
    };
    const auto argument = [&](size_t index) { return load(offsetof(seccomp_data, args) + 8 * index); };
    // glibc marks its first mapping of a library with MAP_DENYWRITE. One that maps no code can still run some.
    std::array<sock_filter, 13> steps{{
        load(offsetof(seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, calls.architecture, 0, 10),
        load(offsetof(seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, calls.execve, 7, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, calls.execveat, 6, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, calls.mmap, 0, 6),
        argument(3),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, MAP_ANONYMOUS, 4, 0),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, MAP_DENYWRITE, 2, 0),
        argument(2),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, notify_action),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    }};
    const sock_fprog program{steps.size(), steps.data()};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return Descriptor(static_cast<int>(syscall(calls.seccomp, set_filter, new_listener | keep_speculation, &program)));
}

/// One byte, and room for one descriptor.
struct DescriptorMessage {
    char byte = 0;
    iovec data{&byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{nullptr, 0, &data, 1, control.data(), control.size(), 0};
};

/// A path by which we reach the file that the stopped call is about to use.
std::string file_of(const Notification& notification) {
    const std::string process = format("/proc/{}", notification.thread);
    const auto& arguments = notification.call.args;
    const OtherProcess stopped(static_cast<pid_t>(notification.thread));
    const auto call = static_cast<uint32_t>(notification.call.nr);
    if (call == calls.mmap)
        return stopped.descriptor_link(arguments[4]);
    const bool has_base = call == calls.execveat;
    const std::string base = has_base ? stopped.descriptor_link(arguments[0]) : process + "/cwd";
    const std::string name = stopped.string_at(arguments[has_base ? 1 : 0]);
    if (starts_with(name, "/proc/self/"))
        return replace_all(name, "/proc/self", process);
    return starts_with(name, "/") ? name : name.empty() ? base : join_path(base, name);
}

/// What a descriptor's link in /proc says: a path with no links in it, or the name that the file has lost.
std::string kernels_name_of(const std::string& path) {
    const std::string name = if_readable([&] { return read_link(path); }).value_or("");
    return starts_with(name, "/") ? name : path;
}

} // namespace

CodeGate::CodeGate() {
    if (std::array<int, 2> ends{};
        is_possible() && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0) {
        workers_end_ = Descriptor(ends[0]);
        supervisors_end_ = Descriptor(ends[1]);
    }
}

void CodeGate::close_on_worker() {
    const Descriptor channel = std::move(workers_end_);
    supervisors_end_ = Descriptor();
    const Descriptor listener = channel ? install_filter() : Descriptor();
    if (!listener)
        return;
    DescriptorMessage message;
    cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
    rights->cmsg_len = CMSG_LEN(sizeof(int));
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    const int number = listener.get();
    std::memcpy(CMSG_DATA(rights), &number, sizeof number);
    if (sendmsg(channel.get(), &message.header, MSG_NOSIGNAL) < 0)
        fail("hand over", "the guard");
}

bool CodeGate::take_over_in_supervisor() {
    const Descriptor channel = std::move(supervisors_end_);
    workers_end_ = Descriptor();
    DescriptorMessage message;
    int number = -1;
    if (channel && recvmsg(channel.get(), &message.header, MSG_CMSG_CLOEXEC) > 0 && CMSG_FIRSTHDR(&message.header))
        std::memcpy(&number, CMSG_DATA(CMSG_FIRSTHDR(&message.header)), sizeof number);
    listener_ = Descriptor(number);
    // The two take turns hundreds of times for one driver. Linux before 6.6 refuses this, and is only slower.
    ioctl(number, set_flags_request, wake_on_same_core);
    return number >= 0;
}

bool CodeGate::admits(const std::string& link, const FileInfo& info, bool is_descriptor, const CodeGuard& guard) {
    // Drivers map their device nodes, and compile into files that have no name.
    const bool is_no_users = info.exists() && (info.kind != FileKind::Regular || (info.names == 0 && info.owner == 0));
    if (is_no_users || (info.exists() && info.owner == 0 && admitted_.count(info.id) > 0))
        return true;
    const std::string path = kernels_name_of(is_descriptor ? link : real_path(link));
    // A file that has lost its name lies in no folder to judge, though its link in /proc still leads to it.
    const bool is_still_there = info.exists() && link_status(path).id == info.id;
    const auto exposure = is_still_there ? guard.judge(path) : Exposure{Exposure::Unexaminable, path};
    if (exposure)
        guard.on_refusal(path, *exposure);
    else
        admitted_.insert(info.id);
    return !exposure;
}

bool CodeGate::admit_next(const CodeGuard& guard) {
    Notification notification{};
    if (ioctl(listener_.get(), receive_request, &notification) != 0)
        return true; // It has been killed meanwhile.
    const std::string file = file_of(notification);
    const FileInfo info = status(file);
    Response response{notification.id, 0, 0, continue_flag};
    // Failed by us, so that nobody can make the file between our look and the kernel's.
    if (info.kind == FileKind::Absent)
        response = {notification.id, 0, -ENOENT, 0};
    else if (!admits(file, info, static_cast<uint32_t>(notification.call.nr) == calls.mmap, guard))
        return false;
    ioctl(listener_.get(), send_request, &response);
    return true;
}

} // namespace icd::os
