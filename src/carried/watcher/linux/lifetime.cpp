// Sees a process change its user, and end. A parent learns what a crashed child could not report.

#include "carried/watcher/linux/preload.h"
#include "carried/watcher/linux/system.h"

#include <sys/wait.h>

namespace icd::watcher {
namespace {

template <class Wait>
pid_t reap(int* status, Wait wait) {
    int own_status = 0;
    int* place = status ? status : &own_status;
    const pid_t child = wait(place);
    if (child > 0 && (WIFEXITED(*place) || WIFSIGNALED(*place)))
        report_reaped(static_cast<uint32_t>(child), WEXITSTATUS(*place), WIFSIGNALED(*place) ? WTERMSIG(*place) : 0);
    return child;
}

void note_users(std::initializer_list<uid_t> ids) {
    for (const uid_t id : ids)
        if (id != 0 && id != static_cast<uid_t>(-1) && start_watching())
            note_account(id);
}

} // namespace

STAND_IN(void, _exit, (int status)) {
    report_exit(status & 0xff);
    REAL(_exit)(status);
}

STAND_IN(void, _Exit, (int status)) {
    stand_in_for__exit(status);
}

STAND_IN(pid_t, wait, (int* status)) {
    return reap(status, REAL(wait));
}

STAND_IN(pid_t, waitpid, (pid_t child, int* status, int options)) {
    return reap(status, [&](int* place) { return REAL(waitpid)(child, place, options); });
}

STAND_IN(pid_t, wait3, (int* status, int options, void* usage)) {
    return reap(status, [&](int* place) { return REAL(wait3)(place, options, usage); });
}

STAND_IN(pid_t, wait4, (pid_t child, int* status, int options, void* usage)) {
    return reap(status, [&](int* place) { return REAL(wait4)(child, place, options, usage); });
}

STAND_IN(int, waitid, (idtype_t kind, id_t child, siginfo_t* end, int options)) {
    const int result = REAL(waitid)(kind, child, end, options);
    if (result == 0 && end && end->si_pid > 0 && end->si_code >= CLD_EXITED && end->si_code <= CLD_DUMPED)
        report_reaped(static_cast<uint32_t>(end->si_pid), end->si_status,
                      end->si_code == CLD_EXITED ? 0 : end->si_status);
    return result;
}

STAND_IN(int, setuid, (uid_t user)) {
    note_users({user});
    return REAL(setuid)(user);
}

STAND_IN(int, seteuid, (uid_t effective)) {
    note_users({effective});
    return REAL(seteuid)(effective);
}

STAND_IN(int, setreuid, (uid_t real, uid_t effective)) {
    note_users({real, effective});
    return REAL(setreuid)(real, effective);
}

STAND_IN(int, setresuid, (uid_t real, uid_t effective, uid_t saved)) {
    note_users({real, effective, saved});
    return REAL(setresuid)(real, effective, saved);
}

} // namespace icd::watcher
