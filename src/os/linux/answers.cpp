#include "os/linux/answers.h"

#include "base/errors.h"
#include "base/ranges.h"
#include "os/files.h"
#include "os/interrupts.h"
#include "os/linux/kernel_supplement.h"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/syscall.h>

namespace icd::os {
namespace {

constexpr size_t largest_answer = 64 << 20;
/// It stands before and after the answer, since systemd-run's own words share the channel.
constexpr char answer_mark = '\0';

enum class Outcome : char { Done = 'D', Misused = 'U', Failed = 'F' };

std::string outcome_of(const Work& work) try {
    return static_cast<char>(Outcome::Done) + work();
} catch (const UsageError& error) {
    return static_cast<char>(Outcome::Misused) + std::string(error.what());
} catch (const std::exception& error) {
    return static_cast<char>(Outcome::Failed) + std::string(error.what());
}

std::string why_there_is_no_answer(const std::string& output) {
    Strings lines = words(output, "\n");
    erase_where(lines, [](const std::string& line) {
        return starts_with(line, "Running as") || contains(line, " time") || contains(line, "peak:");
    });
    const std::string hint = contains(output, "/SYS") ? " The unit's SystemCallFilter kills even icd-doctor." : "";
    return format("the examination in that setting ended without an answer.{} {}", hint,
                  join(lines, "; ").substr(0, 400));
}

} // namespace

std::string await_answer(const std::function<void(int channel)>& start) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        fail("create", "a pipe");
    Descriptor reader(ends[0]);
    Descriptor writer(ends[1]);
    const pid_t child = fork();
    if (child < 0)
        fail("start", "a process");
    if (child == 0) {
        reader = Descriptor();
        start(writer.get());
        _exit(1);
    }
    writer = Descriptor();
    const InterruptsDeferred deferred;
    std::string output;
    std::array<char, 64 << 10> bytes{};
    for (ssize_t got = 1; got != 0 && output.size() < largest_answer && !is_interrupted();)
        if (pollfd waiting{reader.get(), POLLIN, 0};
            poll(&waiting, 1, 50) > 0 && (got = read(reader.get(), bytes.data(), bytes.size())) > 0)
            output.append(bytes.data(), static_cast<size_t>(got));
    kill(child, SIGTERM);
    throw_if_interrupted();
    const Strings parts = split(output, answer_mark);
    if (parts.size() < 3 || parts[1].empty())
        throw Failure(trim(why_there_is_no_answer(parts.empty() ? "" : parts.front())));
    if (parts[1].front() == static_cast<char>(Outcome::Misused))
        throw UsageError(parts[1].substr(1));
    if (parts[1].front() != static_cast<char>(Outcome::Done))
        throw Failure(parts[1].substr(1));
    return parts[1].substr(1);
}

void give_answer(int channel, const Work& work) {
    _exit(write_all(channel, answer_mark + outcome_of(work) + answer_mark) ? 0 : 1);
}

Descriptor sealed_copy() {
    constexpr int all_seals = F_SEAL_SEAL | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE;
    Descriptor copy(static_cast<int>(syscall(SYS_memfd_create, "icd-doctor", MFD_ALLOW_SEALING)));
    if (!copy || !write_all(copy.get(), read_file("/proc/self/exe", SIZE_MAX).value_or("")) ||
        fcntl(copy.get(), F_ADD_SEALS, all_seals) != 0)
        fail("copy", "icd-doctor into memory");
    return copy;
}

std::string run_in_unit(const Strings& systemd_run) {
    const Descriptor copy = sealed_copy();
    std::vector<char*> arguments =
        mapped(systemd_run, [](const std::string& word) { return const_cast<char*>(word.c_str()); });
    arguments.push_back(nullptr);
    return await_answer([&](int channel) { // The unit's account must not get our terminal.
        if (dup2(copy.get(), STDIN_FILENO) >= 0 && dup2(channel, STDOUT_FILENO) >= 0 &&
            dup2(channel, STDERR_FILENO) >= 0)
            execv(arguments.front(), arguments.data());
    });
}

void answer_from_unit(const Work& work) {
    give_answer(STDOUT_FILENO, work);
}

} // namespace icd::os
