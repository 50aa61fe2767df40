// Lets a supervisor see the failed system calls of its worker, and where that crashes or waits.
#pragma once

#include "os/linux/system_calls.h"
#include "os/observer.h"
#include "os/posix/descriptor.h"

#include <array>
#include <map>
#include <set>

namespace icd::os {

/// Follows the worker's threads and helper programs too. Made before the fork; each side then calls its own half.
class Tracer {
public:
    explicit Tracer(Observer observer);

    void wait_in_worker();

    /// Where ptrace is forbidden, or Linux is older than 5.3, the worker runs unseen.
    void attach(pid_t worker);

    /// Lets each stopped thread go on. Returns the worker's status once it has ended.
    std::optional<int> serve();

    void report_waits();

private:
    struct Pending {
        const SystemCall* call = nullptr;
        std::array<uint64_t, 6> arguments{};
        std::string path = {};
        uint64_t number = 0;

        std::string name() const { return call->name ? call->name : system_call_name(number); }
    };

    void on_stop(pid_t thread, int status);
    void on_system_call(pid_t thread);
    void on_success(pid_t thread, const Pending& pending, uint64_t result);
    void on_failure(pid_t thread, const Pending& pending, int error, uint64_t address);
    void report(pid_t thread, FailedSystemCall failed);
    void on_signal(pid_t thread, int signal);
    void on_workers_end(int status);
    Location location_of(pid_t thread);

    Observer observer_;
    Descriptor workers_end_;
    Descriptor supervisors_end_;
    pid_t worker_ = 0;
    bool began_ = false;
    std::optional<Location> crash_;
    Pending last_call_; ///< Of any thread.
    std::map<pid_t, Pending> pending_;
    std::map<pid_t, std::string> helpers_; ///< The program that each has become.
    std::set<std::string> missed_names_;
    std::set<std::string> reported_;
};

} // namespace icd::os
