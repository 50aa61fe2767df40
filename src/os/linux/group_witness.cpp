// Tells a signal to the whole process group from one to us alone, so that an attached program gets each just once.

#include "os/posix/flavour.h"

#include <array>
#include <atomic>
#include <csignal>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace icd::os {
namespace {

std::atomic<int> line_to_witness{-1};
pid_t witness = 0;

/// Every signal is blocked here, so each stays pending until it is asked about.
[[noreturn]] void bear_witness(int line) {
    prctl(PR_SET_NAME, "signal-witness"); // `pkill icd-doctor` means the program too.
    for (unsigned char number = 0; read(line, &number, 1) == 1;) {
        sigset_t wanted;
        sigemptyset(&wanted);
        sigaddset(&wanted, number);
        const timespec patience{0, 30'000'000}; // systemd signals a unit's processes one by one.
        const bool has_had = sigtimedwait(&wanted, nullptr, &patience) == number;
        if (write(line, &has_had, 1) != 1)
            break;
    }
    _exit(0);
}

} // namespace

GroupWitness::GroupWitness() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        return;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    // A child that ends without SIGCHLD is hidden from the waits for the program's descendants.
    witness = static_cast<pid_t>(syscall(SYS_clone, 0, 0, 0, 0, 0));
    close(ends[witness == 0 ? 0 : 1]);
    if (witness == 0)
        bear_witness(ends[1]);
    line_to_witness = ends[0];
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

GroupWitness::~GroupWitness() {
    if (const int line = line_to_witness.exchange(-1); line >= 0)
        close(line);
    if (const pid_t child = std::exchange(witness, 0); child > 0 && kill(child, SIGKILL) == 0)
        waitpid(child, nullptr, __WALL);
}

std::optional<bool> witness_has_had(int number) {
    auto byte = static_cast<unsigned char>(number);
    if (send(line_to_witness, &byte, 1, MSG_NOSIGNAL) != 1 || read(line_to_witness, &byte, 1) != 1)
        return std::nullopt;
    return byte != 0;
}

} // namespace icd::os
