#include "os/process.h"

#include "base/ranges.h"
#include "base/stopwatch.h"
#include "os/files.h"
#include "os/posix/descriptor.h"
#include "os/posix/flavour.h"
#include "os/system.h"

#include <array>
#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <mutex>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

namespace icd::os {
namespace {

constexpr int result_descriptor = 3;
constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM};

std::atomic<int> interruption{0};
std::atomic<int> forgotten_interruption{0};
std::atomic<pid_t> attached_child{0};
std::atomic<int> undelivered{0}; ///< A command may be running before we learn its id.
int child_results = -1;

void on_signal(int number, siginfo_t* origin, void* /*context*/) {
    const int saved_error = errno;
    if (has(stop_signals, number))
        interruption = number;
    const bool from_process = origin->si_code == SI_USER || origin->si_code == SI_QUEUE;
    if (const pid_t child = attached_child; child > 0) {
        // Without a witness, only the terminal is known to signal the whole group.
        const bool was_for_group = witness_has_had(number).value_or(!from_process && number != SIGHUP);
        if (!was_for_group || getpgid(child) != getpgrp())
            kill(child, number);
    } else if (from_process) {
        undelivered = number;
    }
    errno = saved_error;
}

void handle(int number, bool wanted = true) {
    struct sigaction action {};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN)
        return; // As under nohup.
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigfillset(&action.sa_mask); // The witness takes one question at a time.
    if (wanted)
        sigaction(number, &action, nullptr);
    else
        std::signal(number, SIG_DFL);
}

/// Starts a program. Returns its id, or 0 with errno set.
class Spawner {
public:
    Spawner() {
        posix_spawn_file_actions_init(&actions_);
        posix_spawnattr_init(&attributes_);
    }
    ~Spawner() {
        posix_spawn_file_actions_destroy(&actions_);
        posix_spawnattr_destroy(&attributes_);
    }

    void redirect(int from, int to) { posix_spawn_file_actions_adddup2(&actions_, from, to); }
    void detach() { posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETPGROUP); }
    pid_t start(Command command) {
        Strings variables;
        Environment rest = command.variables();
        for (char** own = environ; own && *own; ++own) // In our own order, which `env` would show.
            if (const auto found = rest.extract(split(*own, '=').front()))
                variables.push_back(format("{}={}", found.key(), found.mapped()));
        for (const auto& [name, value] : rest)
            variables.push_back(format("{}={}", name, value));
        // Not posix_spawnp's own search, which would wait on a dead mount with every signal blocked.
        const std::string& name = command.arguments.front();
        const std::string program =
            contains(name, "/") ? name : find_program(name, value_of(environment(), "PATH").value_or("/bin:/usr/bin"));
        known_link_status(real_path(program));
        std::signal(SIGCHLD, SIG_DFL); // Inherited as ignored, it would make children vanish unseen.
        pid_t child = 0;
        // Cygwin's fork now and then fails on a busy machine, with one of these errors, before anything has run.
        int tries_left = family() == Family::Cygwin ? 4 : 1;
        do {
            errno = posix_spawn(&child, program.c_str(), &actions_, &attributes_, pointers(command.arguments).data(),
                                pointers(variables).data());
        } while ((errno == EACCES || errno == EAGAIN) && --tries_left > 0);
        if (errno == ENOEXEC && !starts_with(text_if_readable(program, 4), "\177ELF")) { // As execvp does.
            command.arguments.front() = program;
            command.arguments.insert(command.arguments.begin(), "/bin/sh");
            errno = posix_spawn(&child, "/bin/sh", &actions_, &attributes_, pointers(command.arguments).data(),
                                pointers(variables).data());
        }
        return errno == 0 ? child : 0;
    }

private:
    static std::vector<char*> pointers(Strings& strings) {
        std::vector<char*> result(strings.size() + 1);
        std::transform(strings.begin(), strings.end(), result.begin(), [](std::string& text) { return text.data(); });
        return result;
    }

    posix_spawn_file_actions_t actions_{};
    posix_spawnattr_t attributes_{};
};

struct Pipe {
    Descriptor reader;
    Descriptor writer;
};

Pipe make_pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        fail("create", "a pipe");
    Descriptor reader(ends[0]);
    const Descriptor writer(ends[1]);
    fcntl(reader.get(), F_SETFL, O_NONBLOCK);
    // Above the numbers that the child's copies get, so that one redirection cannot undo another.
    return {std::move(reader), Descriptor(fcntl(writer.get(), F_DUPFD_CLOEXEC, result_descriptor + 1))};
}

/// What is waiting in the pipe. Closes it at its end.
std::string drain(Descriptor& pipe) {
    std::array<char, 8 << 10> bytes{}; // The stack may be under a low limit too.
    const ssize_t got = pipe ? read(pipe.get(), bytes.data(), bytes.size()) : -1;
    if (got == 0)
        pipe = Descriptor();
    return {bytes.data(), got < 0 ? 0 : static_cast<size_t>(got)};
}

Termination ended(int status) {
    if (WIFSIGNALED(status))
        return {Termination::Crashed, 128 + WTERMSIG(status), signal_name(WTERMSIG(status)), ""};
    return {Termination::Exited, WEXITSTATUS(status), "", ""};
}

Termination not_started() {
    return {Termination::NotStarted, errno == ENOENT ? 127 : 126, std::strerror(errno), ""};
}

/// Returns false if the time ran out, and every descendant was ended. The status stays zero for a child that it had to
/// end.
bool outwait(pid_t child, double seconds, bool awaits_all, int& status) {
    bool is_ending_them = false;
    const auto all_end_within = [&](double limit) {
        for (const Stopwatch waited; waited.seconds() < limit; usleep(5000)) {
            int any_status = 0;
            pid_t ended = 0;
            while ((ended = waitpid(-1, &any_status, WNOHANG)) > 0)
                if (ended == child) {
                    status = is_ending_them ? 0 : any_status;
                    attached_child = 0;
                }
            if (ended < 0 || (attached_child == 0 && (interruption != 0 || !(awaits_all || is_ending_them))))
                return true;
        }
        return false;
    };
    if (all_end_within(seconds))
        return true;
    is_ending_them = true;
    for (const int number : {SIGTERM, SIGKILL, SIGKILL}) {
        if (!signal_descendants(number) && attached_child > 0)
            kill(child, number);
        if (all_end_within(2))
            break;
    }
    return false;
}

/// Kills the child's process group when it goes out of scope.
class ChildGroup {
public:
    explicit ChildGroup(pid_t leader) : leader_(leader) {}
    ChildGroup(const ChildGroup&) = delete;
    ~ChildGroup() { stop(); }

    void stop() {
        if (std::exchange(stopped_, true))
            return;
        // SIGTERM lets the supervisor sweep up. A process stuck in the kernel may survive even SIGKILL.
        for (const int number : {SIGTERM, SIGKILL}) {
            kill(-leader_, number);
            for (const Stopwatch waited; !has_ended() && waited.seconds() < 1;)
                usleep(1000);
        }
    }

    bool has_ended() { return ended_ = ended_ || waitpid(leader_, &status_, WNOHANG) == leader_; }
    int status() const { return status_; }

private:
    pid_t leader_;
    int status_ = 0;
    bool ended_ = false;
    bool stopped_ = false;
};

} // namespace

std::string signal_name(int number) {
    static const std::map<int, std::string_view> names{
        {SIGSEGV, "SIGSEGV"}, {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},   {SIGILL, "SIGILL"}, {SIGFPE, "SIGFPE"},
        {SIGKILL, "SIGKILL"}, {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"}, {SIGINT, "SIGINT"}, {SIGPIPE, "SIGPIPE"},
        {SIGSYS, "SIGSYS"},   {SIGXFSZ, "SIGXFSZ"}, {SIGXCPU, "SIGXCPU"}};
    const auto found = names.find(number);
    return found == names.end() ? format("signal {}", number) : std::string(found->second);
}

Termination run_captured(const Command& command, double step_seconds, const ResultReader& read_results) {
    const InterruptsDeferred deferred;
    throw_if_interrupted();
    static std::mutex one_launch; // Only one thread at a time holds both ends of its pipes.
    std::unique_lock launching(one_launch);
    Pipe output = make_pipe();
    Pipe results = make_pipe();
    Pipe input = make_pipe(); // Closed at once. A chroot may have no /dev/null.
    fcntl(input.reader.get(), F_SETFL, 0);
    input.writer = Descriptor();
    Spawner spawner;
    spawner.detach();
    spawner.redirect(input.reader.get(), STDIN_FILENO);
    spawner.redirect(output.writer.get(), STDOUT_FILENO);
    spawner.redirect(output.writer.get(), STDERR_FILENO);
    spawner.redirect(results.writer.get(), result_descriptor);
    const pid_t leader = spawner.start(without_dead_folders(command));
    if (!leader)
        return not_started();
    input.reader = Descriptor();
    output.writer = Descriptor();
    results.writer = Descriptor();
    launching.unlock();

    ChildGroup child(leader);
    CappedOutput captured;
    Stopwatch step;
    const auto read_both = [&] {
        captured.append(drain(output.reader));
        const std::string bytes = drain(results.reader);
        if (!bytes.empty() && read_results && read_results(bytes))
            step.restart();
    };
    // The end of the pipes proves nothing: a driver may close them, or leave them open in a process of its own.
    while (!child.has_ended()) {
        throw_if_interrupted();
        if (step.seconds() > step_seconds) {
            child.stop();
            read_both(); // A supervisor that traces says where its worker was.
            return {Termination::TimedOut, 0, "", captured.text()};
        }
        std::array<pollfd, 2> watched{{{output.reader.get(), POLLIN, 0}, {results.reader.get(), POLLIN, 0}}};
        if (output.reader || results.reader)
            poll(watched.data(), watched.size(), 20);
        else
            usleep(200);
        read_both();
    }
    read_both();
    throw_if_interrupted();
    Termination termination = ended(child.status());
    termination.output = captured.text();
    return termination;
}

Termination run_attached(const Command& command, const Attachment& attachment) {
    const InterruptsDeferred deferred;
    undelivered = 0;
    throw_if_interrupted();
    handle(SIGUSR1);
    handle(SIGUSR2);
    Spawner spawner;
    if (attachment.output_to_error)
        spawner.redirect(STDERR_FILENO, STDOUT_FILENO);
    if (attachment.seconds)
        adopt_orphans();
    const GroupWitness witness;
    const pid_t child = spawner.start(command);
    if (!child)
        return not_started();
    attached_child = child;
    if (const int number = undelivered.exchange(0))
        kill(child, number);
    int status = 0;
    const bool was_ended = attachment.seconds && !outwait(child, *attachment.seconds, attachment.awaits_all, status);
    while (!attachment.seconds && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    attached_child = 0;
    Termination end = ended(status);
    end.how = was_ended ? Termination::TimedOut : end.how;
    end.process = static_cast<uint64_t>(child);
    return end;
}

bool died_of_interruption(const Termination& end) {
    return interruption != 0 && !end.reason.empty() && end.status == 128 + interruption;
}

size_t most_children() {
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    // Two pipes and perhaps a scratch directory each.
    static const size_t most = std::min(std::clamp<size_t>(files.rlim_cur / 3, 6, 53) - 5, most_children_at_once());
    return most;
}

void begin_child(const std::optional<CodeGuard>& guard, const Observer& observer) {
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    if (guard) // What a driver compiles for root must not be open to others.
        umask(umask(0) | S_IWGRP | S_IWOTH);
    take_result_channel();
    supervise_descendants(guard, observer);
}

void take_result_channel() {
    // Away from the low numbers, which careless drivers write to or close.
    child_results = fcntl(result_descriptor, F_DUPFD_CLOEXEC, 19);
    if (child_results < 0)
        child_results = result_descriptor;
    else
        close(result_descriptor);
}

void offer_result_channel(bool is_offered) {
    if (is_offered)
        dup2(child_results, result_descriptor);
    else if (child_results != result_descriptor)
        close(result_descriptor);
}

void send_result(std::string_view bytes) {
    write_all(child_results, bytes);
}

void catch_interrupts(bool wanted) {
    for (const int number : stop_signals)
        handle(number, wanted);
}

bool was_interruption_caught() {
    return interruption != 0;
}

void forget_interruption() {
    forgotten_interruption = interruption.exchange(0);
}

void exit_interrupted() {
    const int number = interruption != 0 ? interruption : forgotten_interruption;
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(number, SIG_DFL);
    std::raise(number);
    _exit(128 + number);
}

} // namespace icd::os
