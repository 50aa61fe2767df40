// A driver can fork a process that leaves its process group. So each child splits in two before it loads anything:
// a worker, and a supervisor that inherits the worker's orphans and kills them.
#include "os/posix/flavour.h"

#include "base/text.h"
#include "os/files.h"
#include "os/linux/code_gate.h"
#include "os/linux/tracer.h"

#include <array>
#include <csignal>
#include <map>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

namespace icd::os {
namespace {

/// Serves the gate until a signal comes, and returns that. A refusal counts as SIGTERM.
int next_signal(const Descriptor& signals, CodeGate& gate) {
    std::array<pollfd, 2> watched{{{signals.get(), POLLIN, 0}, {gate.descriptor(), POLLIN, 0}}};
    while (poll(watched.data(), watched.size(), -1) < 0 || watched[0].revents == 0) {
        if ((watched[1].revents & POLLIN) != 0 && !gate.admit_next())
            return SIGTERM;
        if ((watched[1].revents & POLLHUP) != 0)
            watched[1].fd = -1;
    }
    signalfd_siginfo signal{};
    return read(signals.get(), &signal, sizeof signal) > 0 ? static_cast<int>(signal.ssi_signo) : SIGTERM;
}

/// Waits until the worker ends or must be stopped, and leaves no descendant. Returns the worker's status.
int outlive(pid_t worker, std::optional<Tracer>& tracer, const std::function<int()>& await_signal) {
    std::optional<int> end;
    int status = 0;
    while (!end && await_signal() != SIGTERM)
        end = tracer                                        ? tracer->serve()
              : waitpid(worker, &status, WNOHANG) == worker ? std::optional(status)
                                                            : std::nullopt;
    if (!end && tracer)
        tracer->report_waits();
    kill(-worker, SIGKILL);
    if (!end)
        kill(worker, SIGKILL);
    // Traced threads must be reaped before their process can be.
    for (pid_t ended = 0; !end && (ended = waitpid(-1, &status, __WALL)) > 0;)
        end = ended == worker && !WIFSTOPPED(status) ? std::optional(status) : std::nullopt;
    while (waitpid(-1, nullptr, WNOHANG) >= 0 && signal_descendants(SIGKILL))
        waitpid(-1, nullptr, 0);
    return end.value_or(status);
}

} // namespace

void adopt_orphans() {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

bool signal_descendants(int number) {
    std::multimap<uint64_t, uint64_t> children;
    for (const DirectoryItem& item : items_if_readable("/proc")) {
        const auto id = parse_number(item.name);
        const std::string stat = id ? text_if_readable("/proc/" + item.name + "/stat", 512) : "";
        if (const Strings fields = words(stat.substr(stat.rfind(')') + 1));
            id && fields.size() > 1) // State, then parent.
            children.emplace(parse_number(fields[1]).value_or(0), *id);
    }
    bool found = false;
    for (std::vector<uint64_t> parents{static_cast<uint64_t>(getpid())}; !parents.empty();) {
        const auto child = children.find(parents.back());
        if (child == children.end()) {
            parents.pop_back();
            continue;
        }
        found = kill(static_cast<pid_t>(child->second), number) == 0 || found;
        parents.push_back(child->second);
        children.erase(child);
    }
    return found;
}

void supervise_descendants(const std::optional<CodeGuard>& guard, const Observer& observer) {
    sigset_t awaited;
    sigset_t none;
    sigemptyset(&none);
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    sigprocmask(SIG_SETMASK, &awaited, nullptr);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    adopt_orphans();
    std::optional<CodeGate> gate;
    if (guard)
        gate.emplace(*guard);
    std::optional<Tracer> tracer;
    if (observer)
        tracer.emplace(observer);
    const pid_t worker = fork();
    if (worker <= 0) {
        setsid(); // A driver gets no hold on the terminal, or on the supervisor's process group.
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigprocmask(SIG_SETMASK, &none, nullptr);
        if (worker < 0 && guard)
            fail("start", "a supervisor");
        if (gate)
            gate->install_in_worker();
        if (tracer)
            tracer->wait_in_worker();
        return;
    }
    const bool guards = gate && gate->take_over_in_supervisor();
    const Descriptor signals(guards ? signalfd(-1, &awaited, SFD_CLOEXEC) : -1);
    if (tracer)
        tracer->attach(worker);
    const int status =
        outlive(worker, tracer, [&] { return signals ? next_signal(signals, *gate) : sigwaitinfo(&awaited, nullptr); });
    if (WIFSIGNALED(status)) {
        prctl(PR_SET_DUMPABLE, 0);
        std::signal(WTERMSIG(status), SIG_DFL);
        sigprocmask(SIG_SETMASK, &none, nullptr);
        std::raise(WTERMSIG(status));
    }
    _exit(WEXITSTATUS(status));
}

} // namespace icd::os
