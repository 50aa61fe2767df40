#include "os/linux/code_gate.h"

#include "os/files.h"
#include "os/linux/kernel_supplement.h"
#include "os/read_failures.h"
#include "os/system.h"

#include <array>
#include <linux/filter.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/socket.h>

namespace icd::os {
namespace {

#if defined(__x86_64__) && defined(__LP64__)
constexpr uint32_t own_architecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__) && defined(__AARCH64EL__)
constexpr uint32_t own_architecture = AUDIT_ARCH_AARCH64;
#else
constexpr uint32_t own_architecture = 0;
#endif

/// x32's calls have x86-64's architecture, and numbers from here up.
constexpr uint32_t first_x32_call = 0x40000000;
constexpr uint32_t personality_query = 0xffffffff;

std::vector<sock_filter> filter_program() {
    const auto load = [](size_t offset) -> sock_filter {
        return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<uint32_t>(offset));
    };
    const auto load_argument = [&](size_t index) { return load(offsetof(seccomp_data, args) + 8 * index); };
    const sock_filter load_call = load(offsetof(seccomp_data, nr));
    const sock_filter notify = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);
    const sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    using Steps = std::vector<sock_filter>;
    const auto when = [](uint16_t test, uint32_t value, Steps steps) {
        const auto count = static_cast<uint8_t>(steps.size());
        steps.insert(steps.begin(), {static_cast<uint16_t>(BPF_JMP | test | BPF_K), 0, count, value});
        return steps;
    };
    const auto in_turn = [](std::initializer_list<Steps> parts) {
        Steps steps;
        for (const Steps& part : parts)
            steps.insert(steps.end(), part.begin(), part.end());
        return steps;
    };
    const Steps if_executable = in_turn({{load_argument(2)}, when(BPF_JSET, PROT_EXEC, {notify}), {allow}});
    // glibc marks its first mapping of a library with MAP_DENYWRITE. One that maps no code can still run some.
    const Steps mapping = in_turn({{load_argument(3)},
                                   when(BPF_JSET, MAP_ANONYMOUS, {allow}),
                                   when(BPF_JSET, MAP_DENYWRITE, {notify}),
                                   if_executable});
    // READ_IMPLIES_EXEC would make code of mappings that never ask for it.
    const Steps persona = in_turn({{load_argument(0)},
                                   when(BPF_JEQ, personality_query, {allow}),
                                   when(BPF_JSET, READ_IMPLIES_EXEC, {notify}),
                                   {allow}});
    const Steps own_calls = in_turn({{load_call},
                                     when(BPF_JEQ, UINT32_MAX, {allow}), // A tracer's way to skip a call.
                                     when(BPF_JGE, first_x32_call, {notify}),
                                     when(BPF_JEQ, SYS_execve, {notify}),
                                     when(BPF_JEQ, SYS_execveat, {notify}),
                                     when(BPF_JEQ, SYS_mmap, mapping),
                                     when(BPF_JEQ, SYS_mprotect, if_executable),
                                     when(BPF_JEQ, SYS_pkey_mprotect, if_executable),
                                     when(BPF_JEQ, SYS_personality, persona),
                                     {allow}});
    return in_turn({{load(offsetof(seccomp_data, arch))}, when(BPF_JEQ, own_architecture, own_calls), {notify}});
}

Descriptor install_filter() {
    std::vector<sock_filter> steps = filter_program();
    const sock_fprog program{static_cast<uint16_t>(steps.size()), steps.data()};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    // Without SPEC_ALLOW, Linux before 5.16 turns on a Spectre mitigation that slows CPU drivers down.
    return Descriptor(
        static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                                 SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program)));
}

/// One byte, and room for one descriptor.
struct DescriptorMessage {
    char byte = 0;
    iovec data{&byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{};

    DescriptorMessage() { // musl has padding among these members.
        header.msg_iov = &data;
        header.msg_iovlen = 1;
        header.msg_control = control.data();
        header.msg_controllen = sizeof control;
    }
};

Ruling rule_on(CodeJudge& judge, const seccomp_notif& notification) {
    const OtherProcess stopped(static_cast<pid_t>(notification.pid));
    const auto& arguments = notification.data.args;
    switch (notification.data.arch == own_architecture ? notification.data.nr : -1) {
    case SYS_mmap:
        return judge.mapping(stopped.descriptor_link(arguments[4]));
    case SYS_mprotect:
    case SYS_pkey_mprotect:
        return judge.memory(stopped, arguments[0], arguments[1]);
    case SYS_execve:
        return judge.program(stopped, static_cast<uint64_t>(AT_FDCWD), arguments[0]);
    case SYS_execveat:
        return judge.program(stopped, arguments[0], arguments[1]);
    default:
        return judge.refuse_unexamined(stopped.program());
    }
}

} // namespace

CodeGate::CodeGate(const CodeGuard& guard) : judge_(guard) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        fail("create", "a socket");
    workers_end_ = Descriptor(ends[0]);
    supervisors_end_ = Descriptor(ends[1]);
}

bool CodeGate::can_be_installed() {
    const auto is_own_proc = [] { return read_link("/proc/self") == std::to_string(getpid()); };
    return own_architecture != 0 && !version_less(kernel_name(), "Linux 5.5") &&
           if_readable(is_own_proc).value_or(false) && install_filter();
}

void CodeGate::install_in_worker() {
    const Descriptor channel = std::move(workers_end_);
    supervisors_end_ = Descriptor();
    const Descriptor listener = install_filter();
    if (!listener)
        fail("install", "the seccomp filter that guards root's probes");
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
    if (recvmsg(channel.get(), &message.header, MSG_CMSG_CLOEXEC) > 0 && CMSG_FIRSTHDR(&message.header))
        std::memcpy(&number, CMSG_DATA(CMSG_FIRSTHDR(&message.header)), sizeof number);
    listener_ = Descriptor(number);
    // The two take turns hundreds of times for one driver. Linux before 6.6 refuses this, and is only slower.
    ioctl(number, SECCOMP_IOCTL_NOTIF_SET_FLAGS, SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP);
    return number >= 0;
}

bool CodeGate::admit_next() {
    seccomp_notif notification{};
    if (ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_RECV, &notification) != 0)
        return true; // It has been killed meanwhile.
    const Ruling ruling = rule_on(judge_, notification);
    if (ruling.is_refusal)
        return false;
    seccomp_notif_resp response{notification.id, 0, -ruling.error, 0};
    response.flags = ruling.error == 0 ? SECCOMP_USER_NOTIF_FLAG_CONTINUE : 0;
    ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_SEND, &response);
    return true;
}

} // namespace icd::os
