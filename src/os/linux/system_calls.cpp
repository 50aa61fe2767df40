#include "os/linux/system_calls.h"

#include "base/text.h"

#include "base/ranges.h"

#include <cerrno>
#include <map>
#include <sys/syscall.h>

namespace icd::os {

// clang-format off
const SystemCall& find_system_call(uint64_t number) {
    using Call = SystemCall;
    constexpr long clone3 = 435; // These two are the same on every processor, and newer than some headers.
    constexpr long faccessat2 = 439;
    static const std::vector<Call> table{
        {SYS_openat, "open", Call::PathAt, FailedSystemCall::File, 2},
        {SYS_faccessat, "access", Call::PathAt, FailedSystemCall::File},
        {faccessat2, "access", Call::PathAt, FailedSystemCall::File},
        {SYS_mkdirat, "mkdir", Call::PathAt, FailedSystemCall::NewFile},
        {SYS_mknodat, "mknod", Call::PathAt, FailedSystemCall::File},
        {SYS_read, "read", Call::Opened, FailedSystemCall::File},
        {SYS_write, "write", Call::Opened, FailedSystemCall::File},
        {SYS_pread64, "read", Call::Opened, FailedSystemCall::File},
        {SYS_pwrite64, "write", Call::Opened, FailedSystemCall::File},
        {SYS_writev, "write", Call::Opened, FailedSystemCall::File},
        {SYS_ftruncate, "ftruncate", Call::Opened, FailedSystemCall::File},
        {SYS_fallocate, "fallocate", Call::Opened, FailedSystemCall::File},
        {SYS_memfd_create, "memfd_create", Call::Nothing, FailedSystemCall::File},
        {SYS_mprotect, "mprotect", Call::Size, FailedSystemCall::Memory},
        {SYS_flock, "flock", Call::Opened, FailedSystemCall::File, -1, Call::Lock},
        {SYS_pipe2, "pipe", Call::Nothing, FailedSystemCall::File},
        {SYS_eventfd2, "eventfd", Call::Nothing, FailedSystemCall::File},
        {SYS_dup, "dup", Call::Nothing, FailedSystemCall::File},
        {SYS_execve, "exec", Call::Path, FailedSystemCall::Program},
        {SYS_ioctl, "ioctl", Call::Opened, FailedSystemCall::Device},
        {SYS_mlock, "mlock", Call::Size, FailedSystemCall::LockedMemory},
        {SYS_mlockall, "mlockall", Call::Nothing, FailedSystemCall::LockedMemory},
        {SYS_clone, "clone", Call::Nothing, FailedSystemCall::Thread},
        {clone3, "clone", Call::Nothing, FailedSystemCall::Thread},
        {SYS_wait4, "wait", Call::Nothing, {}, -1, Call::Helper},
        {SYS_waitid, "wait", Call::Nothing, {}, -1, Call::Helper},
        {SYS_futex, "futex"}, {SYS_ppoll, "poll"}, {SYS_pselect6, "select"},
        {SYS_nanosleep, "sleep"}, {SYS_clock_nanosleep, "sleep"}, {SYS_epoll_pwait, "epoll_wait"},
#ifdef SYS_newfstatat // Every 64-bit processor.
        {SYS_newfstatat, "stat", Call::PathAt, FailedSystemCall::File},
        {SYS_mmap, "mmap", Call::Mapping, FailedSystemCall::Memory},
        {SYS_socket, "socket", Call::Nothing, FailedSystemCall::File},
        {SYS_connect, "connect", Call::Socket, FailedSystemCall::File},
        {SYS_fcntl, "fcntl", Call::Opened, {}, -1, Call::Lock},
        {SYS_recvmsg, "recv"}, {SYS_recvfrom, "recv"},
#endif
#ifdef __x86_64__
        {SYS_open, "open", Call::Path, FailedSystemCall::File, 1},
        {SYS_creat, "open", Call::Path, FailedSystemCall::NewFile},
        {SYS_stat, "stat", Call::Path, FailedSystemCall::File},
        {SYS_access, "access", Call::Path, FailedSystemCall::File},
        {SYS_mkdir, "mkdir", Call::Path, FailedSystemCall::NewFile},
        {SYS_pipe, "pipe", Call::Nothing, FailedSystemCall::File},
        {SYS_vfork, "fork", Call::Nothing, FailedSystemCall::Thread},
        {SYS_pause, "pause"}, {SYS_poll, "poll"}, {SYS_select, "select"}, {SYS_epoll_wait, "epoll_wait"},
#endif
    };
    static const Call other{-1, nullptr, Call::Nothing, FailedSystemCall::File};
    const Call* found = first_where(table, [&](const Call& call) { return static_cast<uint64_t>(call.number) == number; });
    return found ? *found : other;
}
// clang-format on

std::string system_call_name(uint64_t number) {
    static const std::map<uint64_t, const char*> names{
#include "system_call_names.inc"
    };
    const auto found = names.find(number);
    return found == names.end() ? format("system call {}", number) : found->second;
}

std::optional<FailedSystemCall::Error> classify_error(const SystemCall& call, int error) {
    static const std::map<int, FailedSystemCall::Error> kinds{
        {ENOENT, FailedSystemCall::Missing},        {ENOTDIR, FailedSystemCall::Missing},
        {EACCES, FailedSystemCall::Denied},         {EPERM, FailedSystemCall::Forbidden},
        {EROFS, FailedSystemCall::ReadOnly},        {ENOSPC, FailedSystemCall::NoSpace},
        {EDQUOT, FailedSystemCall::NoSpace},        {ENOMEM, FailedSystemCall::NoMemory},
        {EAGAIN, FailedSystemCall::NoResources},    {EMFILE, FailedSystemCall::NoDescriptors},
        {ENOTTY, FailedSystemCall::UnknownRequest}, {ENXIO, FailedSystemCall::NoDevice},
        {ENODEV, FailedSystemCall::NoDevice},       {ENOEXEC, FailedSystemCall::NotExecutable}};
    constexpr int first_restart_code = 512; // Only a tracer sees these.
    const bool would_block = error == EAGAIN && call.subject == SystemCall::Opened;
    const bool is_routine = !call.name && !has(std::vector{EPERM, EROFS, ENOSPC, EDQUOT}, error);
    if (!call.purpose || would_block || is_routine || error >= first_restart_code ||
        has(std::vector{EINTR, EEXIST, EINPROGRESS, ENOSYS, EBADF, ETIME, ETIMEDOUT}, error))
        return std::nullopt;
    return kinds.count(error) > 0 ? kinds.at(error) : FailedSystemCall::Other;
}

} // namespace icd::os
