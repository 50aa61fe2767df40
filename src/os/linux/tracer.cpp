#include "os/linux/tracer.h"

#include "base/bytes.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "base/stopwatch.h"
#include "os/files.h"
#include "os/linux/call_details.h"
#include "os/linux/kernel_supplement.h"
#include "os/linux/other_process.h"

#include <csignal>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>

namespace icd::os {
namespace {

struct CallInfo {
    enum Moment : uint8_t { Outside, Entry, Exit };

    Moment moment;
    uint32_t architecture;
    uint64_t address;
    uint64_t stack;
    int64_t number_or_result;
    std::array<uint64_t, 6> arguments;
};

long ptrace_request(long request, pid_t thread, long data = 0) {
    return syscall(SYS_ptrace, request, thread, 0, data);
}

std::optional<CallInfo> info_of(pid_t thread) {
    CallInfo info{};
    return syscall(SYS_ptrace, PTRACE_GET_SYSCALL_INFO, thread, sizeof info, &info) > 0 ? std::optional(info)
                                                                                        : std::nullopt;
}

/// Empty for an address that is no file.
std::string socket_path(const OtherProcess& process, uint64_t address, uint64_t length) {
    const std::string bytes = process.bytes_at(address, std::min<uint64_t>(length, sizeof(sockaddr_un)));
    constexpr size_t path_at = offsetof(sockaddr_un, sun_path);
    return bytes.size() > path_at && integer_at(bytes, 0, path_at) == AF_UNIX ? until_nul(bytes.substr(path_at)) : "";
}

std::string path_in(const OtherProcess& process, const SystemCall& call, const std::array<uint64_t, 6>& arguments) {
    if (call.subject == SystemCall::Socket)
        return socket_path(process, arguments[1], arguments[2]);
    if (call.subject != SystemCall::Path && call.subject != SystemCall::PathAt)
        return {};
    const bool has_base = call.subject == SystemCall::PathAt;
    const std::string name = process.string_at(arguments[has_base ? 1 : 0]);
    return name.empty() || is_absolute(name)
               ? name
               : join_path(process.descriptor_path(has_base ? arguments[0] : static_cast<uint64_t>(AT_FDCWD)), name);
}

std::string opened_path(const OtherProcess& process, const SystemCall& call, const std::array<uint64_t, 6>& arguments) {
    return call.subject == SystemCall::Opened ? process.descriptor_path(arguments[0])
           : call.subject == SystemCall::Mapping && (arguments[3] & MAP_ANONYMOUS) == 0
               ? process.descriptor_path(arguments[4])
               : "";
}

} // namespace

Tracer::Tracer(Observer observer) : observer_(std::move(observer)) {
    if (std::array<int, 2> ends{}; pipe2(ends.data(), O_CLOEXEC) == 0) {
        workers_end_ = Descriptor(ends[0]);
        supervisors_end_ = Descriptor(ends[1]);
    }
    prctl(PR_SET_DUMPABLE, 1); // A change of user clears it, and then nobody may trace.
}

void Tracer::wait_in_worker() {
    supervisors_end_ = Descriptor();
    const Descriptor release = std::move(workers_end_);
    for (char none = 0; read(release.get(), &none, 1) < 0 && errno == EINTR;) {
    }
}

void Tracer::attach(pid_t worker) {
    worker_ = worker;
    constexpr long options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                             PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL;
    if (ptrace_request(PTRACE_SEIZE, worker, options) == 0)
        ptrace_request(PTRACE_INTERRUPT, worker);
    supervisors_end_ = Descriptor();
}

std::optional<int> Tracer::serve() {
    // A busy worker must not keep the supervisor from its signals. Each further stop sends a new SIGCHLD.
    for (const Stopwatch serving; serving.seconds() < 0.1;) {
        int status = 0;
        const pid_t thread = waitpid(-1, &status, WNOHANG | __WALL);
        if (thread <= 0)
            break;
        if (WIFSTOPPED(status)) {
            on_stop(thread, status);
            continue;
        }
        if (thread == worker_) {
            on_workers_end(status);
            return status;
        }
        if (helpers_.count(thread) > 0 && status != 0)
            report(thread, {"exit", FailedSystemCall::Program, FailedSystemCall::ExitStatus,
                            WIFEXITED(status) ? format("status {}", WEXITSTATUS(status)) : strsignal(WTERMSIG(status)),
                            helpers_[thread]});
        helpers_.erase(thread);
        pending_.erase(thread);
    }
    return std::nullopt;
}

void Tracer::on_stop(pid_t thread, int status) {
    const int event = status >> 16;
    const bool is_call = WSTOPSIG(status) == (SIGTRAP | 0x80);
    const int signal = is_call || event != 0 ? 0 : WSTOPSIG(status);
    if (is_call)
        on_system_call(thread);
    // The worker runs our own program again to take on its variables, and is no helper for that.
    if (event == PTRACE_EVENT_EXEC &&
        (thread != worker_ || OtherProcess(thread).program() != OtherProcess(getpid()).program()))
        helpers_[thread] = pending_[thread].path;
    if (helpers_.count(thread) == 0)
        on_signal(thread, signal);
    ptrace_request(PTRACE_SYSCALL, thread, signal);
}

void Tracer::on_signal(pid_t thread, int signal) {
    siginfo_t origin{};
    if (!has(std::vector{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS}, signal) ||
        ptrace_request(PTRACE_GETSIGINFO, thread, reinterpret_cast<long>(&origin)) != 0)
        return;
    // A driver may survive a fault, so the last counts. One that a handler raises only repeats it.
    if (const bool is_fault = origin.si_code > 0; is_fault || !crash_)
        crash_ = location_of(thread);
}

void Tracer::on_workers_end(int status) {
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS && last_call_.call)
        report(worker_, {system_call_name(last_call_.number), FailedSystemCall::File, FailedSystemCall::KilledByFilter,
                         "a seccomp filter kills it"});
    if (status != 0 && crash_)
        observer_({.location = crash_});
}

void Tracer::on_system_call(pid_t thread) {
    const auto info = info_of(thread);
    if (info && !std::exchange(began_, true))
        observer_({.tracing_began = true});
    const Pending pending = std::exchange(pending_[thread], {});
    if (info && info->moment == CallInfo::Entry) {
        const auto number = static_cast<uint64_t>(info->number_or_result);
        const SystemCall& call = find_system_call(number);
        last_call_ =
            pending_[thread] = {&call, info->arguments, path_in(OtherProcess(thread), call, info->arguments), number};
    } else if (info && pending.call && info->number_or_result < 0 && info->number_or_result > -4096) {
        on_failure(thread, pending, static_cast<int>(-info->number_or_result), info->address);
        pending_[thread] = info->number_or_result <= -512 ? pending : Pending(); // It will be restarted.
    } else if (info && pending.call) {
        on_success(thread, pending, static_cast<uint64_t>(info->number_or_result));
    }
}

void Tracer::on_success(pid_t thread, const Pending& pending, uint64_t result) {
    if (pending.path.empty())
        return;
    const int flags = pending.call->flags_argument;
    const bool reads =
        flags >= 0 && (pending.arguments[static_cast<size_t>(flags)] & (O_ACCMODE | O_CREAT)) == O_RDONLY;
    const FileInfo file = reads ? status(OtherProcess(thread).descriptor_link(result)) : FileInfo();
    const bool tells_its_size = !is_within(pending.path, "/proc") && !is_within(pending.path, "/sys");
    if (file.kind == FileKind::Regular && file.size == 0 && tells_its_size)
        report(thread, {"open", FailedSystemCall::File, FailedSystemCall::Empty, "the file is empty", pending.path});
    else if ((flags >= 0 || pending.call->purpose == FailedSystemCall::Program ||
              pending.call->subject == SystemCall::Socket || status(pending.path).kind == FileKind::Directory) &&
             missed_names_.erase(file_name(pending.path)) > 0)
        observer_({.found = file_name(pending.path)});
}

void Tracer::on_failure(pid_t thread, const Pending& pending, int error, uint64_t address) {
    const SystemCall& call = *pending.call;
    const auto kind = classify_error(call, error);
    if (!kind || !call.purpose)
        return;
    const OtherProcess process(thread);
    FailedSystemCall failed{pending.name(), *call.purpose, *kind, std::strerror(error),
                            pending.path + opened_path(process, call, pending.arguments)};
    if (call.flags_argument >= 0 && (pending.arguments[static_cast<size_t>(call.flags_argument)] & O_CREAT) != 0)
        failed.purpose = FailedSystemCall::NewFile;
    const bool asks_a_terminal = _IOC_TYPE(pending.arguments[1]) == 'T';
    if (call.purpose == FailedSystemCall::Device && (asks_a_terminal || !is_absolute(failed.path)))
        return;
    if (call.subject == SystemCall::Size || call.subject == SystemCall::Mapping) {
        failed.bytes = pending.arguments[1];
        failed.mapped_bytes = process.mapped_bytes();
        failed.purpose =
            kind == FailedSystemCall::NoResources ? FailedSystemCall::LockedMemory : failed.purpose; // MAP_LOCKED.
    }
    if (kind == FailedSystemCall::Missing && starts_with(file_name(process.code_at(address)), "ld-")) {
        // The dynamic linker tries many folders for each name, and only the name tells anything.
        if (call.flags_argument < 0 || !contains(file_name(failed.path), ".so") ||
            missed_names_.count(file_name(failed.path)) > 0)
            return;
        failed.purpose = FailedSystemCall::Library;
    }
    const bool is_refused = has(std::array{FailedSystemCall::Denied, FailedSystemCall::Forbidden}, kind);
    if (is_refused && call.purpose == FailedSystemCall::Memory && failed.path.empty() &&
        (pending.arguments[2] & PROT_EXEC) != 0)
        failed.error = FailedSystemCall::NoWritableCode;
    look_behind_error(failed);
    report(thread, failed);
}

void Tracer::report(pid_t thread, FailedSystemCall failed) {
    constexpr size_t most_reports = 20'000;
    constexpr size_t longest_path = 1024; // So that a message fits one atomic write.
    failed.path.resize(std::min(failed.path.size(), longest_path));
    if (helpers_.count(thread) > 0 && failed.error != FailedSystemCall::ExitStatus)
        failed.helper = file_name(helpers_[thread]);
    const bool was_found = !failed.path.empty() && missed_names_.insert(file_name(failed.path)).second;
    if (reported_.size() < most_reports &&
        (reported_.insert(format("{} {} {}", failed.call, failed.error_text, failed.path)).second || was_found))
        observer_({.failed = failed});
}

Location Tracer::location_of(pid_t thread) {
    const auto info = info_of(thread); // A thread that is stuck in the kernel gives none.
    const OtherProcess process(thread);
    Location location{info ? process.code_behind(info->address, info->stack) : ""};
    if (const Pending& pending = pending_[thread]; pending.call) {
        location.call = pending.name();
        location.path = pending.path + opened_path(process, *pending.call, pending.arguments);
        if (pending.call->waits_for == SystemCall::Helper && !helpers_.empty())
            location.helper = helpers_.rbegin()->second;
        if (pending.call->waits_for == SystemCall::Lock) {
            location.lock_holder = holder_of_lock(location.path, static_cast<uint64_t>(worker_));
            location.holders_name = file_name(OtherProcess(static_cast<pid_t>(location.lock_holder)).program());
        }
    }
    return location;
}

void Tracer::report_waits() {
    // The first thread often only waits for another, which waits for the device.
    std::vector<pid_t> threads{worker_};
    for (const auto& [thread, pending] : pending_)
        if (thread != worker_ && helpers_.count(thread) == 0 && pending.call && pending.call->name &&
            pending.call->purpose && threads.size() < 3)
            threads.push_back(thread);
    for (const pid_t thread : began_ ? threads : std::vector<pid_t>()) {
        ptrace_request(PTRACE_INTERRUPT, thread);
        for (const Stopwatch waited; !info_of(thread) && waited.seconds() < 0.1;)
            usleep(1000);
        observer_({.location = location_of(thread)});
    }
}

} // namespace icd::os
