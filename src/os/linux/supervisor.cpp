// A driver can fork a process that leaves its process group. So each child splits in two before it loads anything:
// a worker, and a supervisor that inherits the worker's orphans and kills them.
#include "os/posix/flavour.h"

#include "base/text.h"
#include "os/files.h"

#include <csignal>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace icd::os {
namespace {

/// Returns whether it found any.
bool kill_own_children() {
    bool found = false;
    for (const DirectoryItem& item : list_directory("/proc").value_or(std::vector<DirectoryItem>())) {
        const auto id = parse_number(item.name);
        const std::string stat = id ? read_file("/proc/" + item.name + "/stat", 512).value_or("") : "";
        const Strings fields = words(stat.substr(stat.rfind(')') + 1)); // State, then parent.
        if (fields.size() > 1 && fields[1] == std::to_string(getpid()))
            found = kill(static_cast<pid_t>(*id), SIGKILL) == 0 || found;
    }
    return found;
}

/// Waits until the worker ends or the parent says stop, and leaves no descendant. Returns the worker's status.
int outlive(pid_t worker, const sigset_t& awaited) {
    int status = 0;
    bool ended = false;
    while (!ended && sigwaitinfo(&awaited, nullptr) != SIGTERM)
        ended = waitpid(worker, &status, WNOHANG) == worker;
    kill(-worker, SIGKILL);
    if (!ended) {
        kill(worker, SIGKILL);
        waitpid(worker, &status, 0);
    }
    while (waitpid(-1, nullptr, WNOHANG) >= 0 && kill_own_children())
        waitpid(-1, nullptr, 0);
    return status;
}

} // namespace

void supervise_descendants() {
    sigset_t awaited;
    sigset_t none;
    sigemptyset(&none);
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    sigprocmask(SIG_SETMASK, &awaited, nullptr);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    const pid_t worker = fork();
    if (worker <= 0) {
        setsid(); // A driver gets no hold on the terminal, or on the supervisor's process group.
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigprocmask(SIG_SETMASK, &none, nullptr);
        return;
    }
    const int status = outlive(worker, awaited);
    if (WIFSIGNALED(status)) {
        prctl(PR_SET_DUMPABLE, 0);
        std::signal(WTERMSIG(status), SIG_DFL);
        sigprocmask(SIG_SETMASK, &none, nullptr);
        std::raise(WTERMSIG(status));
    }
    _exit(WEXITSTATUS(status));
}

} // namespace icd::os
