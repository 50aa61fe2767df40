#include "trace/watched_process.h"

#include "base/ranges.h"
#include "knowledge/programs.h"
#include "os/process.h"

namespace icd {
namespace {

using watcher::Event;

enum Progress { NotAsked, SoughtLoader, Asked, Worked };

struct Candidate : WatchedProcess {
    Progress progress = NotAsked;
    bool only_lists = false;
    bool opens_loader = false;
    bool is_forked = false;
    uint64_t parent = 0;
    bool has_working_child = false;
    bool had_a_failure = false;
    bool exited_itself = false;
    bool exited_in_call = false;
};

using Candidates = std::map<uint64_t, Candidate>;

void inherit(const Candidate& parent, Candidate& child) {
    child.events = parent.events;
    erase_where(child.events, [](const WatchEvent& event) {
        return has(std::vector{Event::KernelRan, Event::CallFailed, Event::Waited}, event.kind);
    });
    child.is_forked = true;
    child.parent = parent.number;
    child.progress = Asked;
}

void take_event(const WatchEvent& event, Candidates& candidates) {
    Candidate& process = candidates[event.process];
    process.number = event.process;
    if (event.kind == Event::Forked && candidates.count(static_cast<uint64_t>(event.number(0))) > 0 &&
        !process.is_forked) {
        inherit(candidates.at(static_cast<uint64_t>(event.number(0))), process);
        process.id = static_cast<uint64_t>(event.number(1));
    } else if (event.kind == Event::Setting) {
        const bool has_asked = event.number(0) == static_cast<int>(watcher::Moment::AskingForPlatforms);
        process.progress = std::max(process.progress, has_asked ? Asked : SoughtLoader);
        process.only_lists = known_program(identify_program({event.text(1)})).only_lists;
        process.id = static_cast<uint64_t>(event.number(4));
    } else if (event.kind == Event::KernelRan || event.kind == Event::CallFailed) {
        process.progress = process.progress == NotAsked ? NotAsked : Worked;
        process.had_a_failure = event.kind == Event::CallFailed;
        if (event.kind == Event::KernelRan && process.is_forked)
            candidates.at(process.parent).has_working_child = true;
    } else if (event.kind == Event::WentOn) {
        process.had_a_failure = false;
    } else if (event.kind == Event::Exited || event.kind == Event::Reaped) {
        const auto signal = static_cast<int>(event.kind == Event::Reaped ? event.number(1) : 0);
        process.signal = signal == 0 ? event.text(2) : os::signal_name(signal);
        process.status = process.signal.empty() ? std::optional(static_cast<int>(event.number(0))) : std::nullopt;
        process.exited_itself |= event.kind == Event::Exited;
        process.exited_in_call |= event.kind == Event::Exited && event.number(1) != 0;
        return;
    }
    process.opens_loader |= event.kind == Event::SoughtLoader && event.number(2) == 0;
    process.events.push_back(event);
}

/// A program may exit while another of its threads is in a call, or from a signal's handler while it waits.
bool was_cut_short_in(const std::string& call, const Candidate& process) {
    if (!process.status)
        return true;
    const bool is_a_wait = starts_with(call, "clEnqueue") || call == "clFinish" || call == "clWaitForEvents";
    return !is_a_wait && (process.exited_in_call || (!process.exited_itself && process.status != 0));
}

bool has_failed(const Candidate& process, const ProgramRun& run) {
    ProgramRun own;
    own.own_signal = process.signal;
    if (own.died_of_a_fault() || (process.is_forked && (process.had_a_failure || process.unfinished_call)))
        return true;
    if (process.has_working_child && !process.had_a_failure) // It only started OpenCL for its workers.
        return false;
    if (process.status)
        return process.status != 0 || process.unfinished_call;
    // A pool ends its workers with a signal when all is well.
    return (process.unfinished_call && (run.was_stopped || process.signal.empty())) ||
           (run.failed() && (process.progress >= Asked || process.opens_loader));
}

} // namespace

std::optional<WatchedProcess> main_process(const WatchRecord& record, uint64_t command, const ProgramRun& run) {
    Candidates candidates;
    uint64_t last_to_run_kernels = 0;
    for (const WatchEvent& event : record.events) {
        take_event(event, candidates);
        last_to_run_kernels = std::max(last_to_run_kernels, event.kind == Event::KernelRan ? event.process : 0);
    }
    std::tuple<bool, bool, bool, bool, Progress> best_rank;
    const Candidate* best = nullptr;
    for (auto& [number, process] : candidates) {
        // Once the record is full, the process that is to blame may be missing from it.
        if (process.progress == NotAsked || (record.overflowed && (run.command_failed() || process.status != 0)))
            continue;
        if (process.id == command && (run.status || !run.signal.empty())) {
            process.status = run.status;
            process.signal = run.signal;
        }
        if (const auto call = record.unfinished_calls.find(number);
            call != record.unfinished_calls.end() && was_cut_short_in(call->second.name, process))
            process.unfinished_call = call->second;
        // clinfo, run by a launcher, must not hide the process that has the trouble. Nor is a first try trouble, if a
        // later one worked.
        const bool failed =
            has_failed(process, run) && !process.only_lists && (run.command_failed() || number >= last_to_run_kernels);
        // A pool's parent is linked to the loader too, and fails when its workers do.
        const bool is_in_trouble = failed && (process.progress >= Asked || process.opens_loader);
        const auto rank = std::tuple(is_in_trouble, is_in_trouble && process.is_forked,
                                     process.progress >= Asked && !process.only_lists, failed, process.progress);

        if (!best || rank >= best_rank) {
            best = &process;
            best_rank = rank;
        }
    }
    return best ? std::optional<WatchedProcess>(*best) : std::nullopt;
}

} // namespace icd
