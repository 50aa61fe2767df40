// Starts child processes, and ends them with all that they have started.
#pragma once

#include "base/host_types.h"
#include "os/interrupts.h"
#include "os/observer.h"

#include <functional>

namespace icd::os {

struct Command {
    Strings arguments; ///< The first is the program.
    EnvironmentChanges environment;
    std::optional<Environment> starting_from = {}; ///< What those changes apply to, in place of our own variables.

    Environment variables() const;
};

/// A helper that a driver or a compiler starts would wait for ever on a folder that does not answer.
Command without_dead_folders(Command command);

/// Decides what a child that keeps root's rights may load or run.
struct CodeGuard {
    /// Why the file at this real path must not run. Nothing if it may.
    std::function<std::optional<Exposure>(const std::string&)> judge;
    /// Hears of the refused file, just before the child is killed.
    std::function<void(const std::string&, const Exposure&)> on_refusal;
};

struct Termination {
    enum How { Exited, Crashed, TimedOut, NotStarted };

    How how = NotStarted;
    int status = 0;       ///< The exit status; 128 plus the signal after a crash.
    std::string reason;   ///< The signal or exception, or why it did not start.
    std::string output;   ///< Standard output and standard error together.
    uint64_t process = 0; ///< The id of a program that was attached.
};

/// "SIGSEGV".
std::string signal_name(int number);

/// Takes bytes from a child's result channel. Returns true if they begin a step, which renews the deadline.
using ResultReader = std::function<bool(std::string_view)>;

/// Runs a program to its end or its deadline, then kills all that it started. Throws Interrupted.
Termination run_captured(const Command& command, double step_seconds, const ResultReader& read_results = {});
struct Attachment {
    bool output_to_error = false;
    std::optional<double> seconds = {}; ///< After which it is ended, with all that it started: it has then TimedOut.
    bool awaits_all =
        false; ///< It is over only when all that it started has ended. POSIX also needs `seconds` for that.
};

/// Runs a program on our own standard streams, passing signals on to it.
Termination run_attached(const Command& command, const Attachment& attachment = {});
/// The same, with the watcher at this path in the program and in all that it starts.
Termination run_watched(const Command& command, Attachment attachment, const std::string& watcher);
/// LD_PRELOAD for a process that would otherwise have these variables.
std::string preload_list(const Environment& variables, const std::string& watcher);
/// On Windows, how the process behind a handle of ours ended. Nothing if it is still running.
std::optional<Termination> end_of_process(uint64_t handle);
/// Who a record belongs to: our user on Linux, and our process on Windows.
unsigned record_owner();
/// Whether an attached program died of the interruption that we caught.
bool died_of_interruption(const Termination& end);
/// How many `run_captured` calls may be under way at once.
size_t most_children();

/// The first call in a child of `run_captured`. It turns off crash dialogs and core files, and sees to it that no
/// descendant outlives the child or the parent. On Linux it throws Failure if the guard cannot be enforced.
/// An observer hears what the system shows of the child's failures.
void begin_child(const std::optional<CodeGuard>& guard, const Observer& observer);
void send_result(std::string_view bytes);

/// Keeps the start and the end of a flood.
class CappedOutput {
public:
    static constexpr size_t limit = 64 << 10;

    void append(std::string_view bytes);
    std::string text() const;

private:
    std::string head_;
    std::string tail_;
    uint64_t total_ = 0;
};

} // namespace icd::os
