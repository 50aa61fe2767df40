#include "trace/program_story.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/limits.h"
#include "knowledge/programs.h"

#include <CL/cl.h>

namespace icd {
namespace {

using watcher::Event;

constexpr size_t most_failures = 16;
constexpr size_t longest_log = 16 << 10;

int progress_shown_by(const WatchEvent& event) {
    switch (event.kind) {
    case Event::SoughtLoader:
        return 1;
    case Event::Setting:
        return event.number(0) == static_cast<int>(watcher::Moment::AskingForPlatforms) ? 2 : 1;
    case Event::KernelRan:
    case Event::CallFailed:
        return 3;
    default:
        return 0;
    }
}

struct Candidate {
    int progress = 0;
    bool only_lists = false;
    bool opens_loader = false;
    std::optional<int64_t> status;
};

std::vector<WatchEvent> events_of_main_process(const WatchRecord& record, bool command_failed) {
    std::map<uint64_t, Candidate> candidates;
    uint64_t last_to_run_kernels = 0;
    for (const WatchEvent& event : record.events) {
        Candidate& candidate = candidates[event.process];
        candidate.progress = std::max(candidate.progress, progress_shown_by(event));
        if (event.kind == Event::Setting)
            candidate.only_lists = known_program(identify_program({event.text(1)})).only_lists;
        candidate.opens_loader |= event.kind == Event::SoughtLoader && event.number(2) == 0;
        if (event.kind == Event::Exited)
            candidate.status = event.number(0);
        if (event.kind == Event::KernelRan)
            last_to_run_kernels = std::max(last_to_run_kernels, event.process);
    }
    // clinfo, run by a launcher, must not hide the process that has the trouble. Nor is a first try trouble, if a later
    // one worked.
    std::tuple<bool, bool, int, uint64_t> best{false, false, 0, 0};
    for (const auto& [process, candidate] : candidates) {
        const bool failed = candidate.status
                                ? candidate.status != 0
                                : record.unfinished_calls.count(process) > 0 ||
                                      (command_failed && (candidate.progress > 1 || candidate.opens_loader));
        if (candidate.progress > 0)
            best =
                std::max(best, {failed && !candidate.only_lists && (command_failed || process >= last_to_run_kernels),
                                candidate.progress > 1 && !candidate.only_lists, candidate.progress, process});
    }
    std::vector<WatchEvent> events = record.events;
    erase_where(events,
                [&](const WatchEvent& event) { return std::get<2>(best) == 0 || event.process != std::get<3>(best); });
    return events;
}

void take_setting(const WatchEvent& event, Story& story) {
    Process& process = story.process;
    const std::string text = event.text(1);
    if (event.kind == Event::Setting) { // A later moment replaces an earlier one.
        story.program.path = text;
        story.program.loader = event.text(3);
        story.process_id = static_cast<uint64_t>(event.number(4));
        story.stated_user = static_cast<unsigned>(event.number(5));
        process.directory = event.text(2);
        process.environment.clear();
        process.libraries.clear();
    } else if (event.kind == Event::Variable && contains(text, "=")) {
        process.environment.emplace(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
    } else if (event.kind == Event::Library && has_separator(text)) {
        process.libraries.push_back(is_absolute(text) ? text : join_path(process.directory, text));
    } else if (event.kind == Event::Limit) {
        for (const Resource resource : all_resources)
            if (names_of(resource).limits_item == text)
                limit_on(resource, process.limits) = parse_number(event.text(2));
    }
}

void take_call(const WatchEvent& event, ProgramRun& run) {
    const std::string driver = event.text(0);
    const auto error = static_cast<int>(event.number(event.kind == Event::DevicesAsked ? 3 : 2));
    if (event.kind == Event::DriverLoaded)
        add_once(run.loaded_drivers, driver);
    else if (event.kind == Event::PropertyAsked)
        add_once(run.properties, static_cast<uint64_t>(event.number(1)));
    else if (event.kind == Event::ContextMade || event.kind == Event::KernelRan)
        add_once(event.kind == Event::ContextMade ? run.contexts : run.kernels, DeviceUse{driver, trim(event.text(1))});
    else if (event.kind == Event::DevicesAsked)
        run.requests.push_back({driver, trim(event.text(1)), static_cast<uint64_t>(event.number(2)), error,
                                static_cast<uint64_t>(event.number(4))});
    else if (event.kind == Event::CallFailed && run.failures.size() < most_failures)
        run.failures.push_back({driver, event.text(1), error, event.fields.size() > 3, trim(event.text(3)),
                                event.text(4), trim(event.text(5).substr(0, longest_log))});
    else
        return;
    run.ended_after_request = event.kind == Event::DevicesAsked;
    for (OpenClFailure& failure : run.failures)
        failure.was_survived |= event.kind == Event::ContextMade || event.kind == Event::KernelRan;
}

/// ocl-icd counts each platform's GPUs, CPUs and devices in order to sort the platforms.
void drop_loaders_own_requests(std::vector<WatchEvent>& events) {
    const std::vector<int64_t> types{CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_ALL};
    const auto is_count_of = [&](size_t i, int64_t type) {
        return events[i].kind == Event::DevicesAsked && events[i].number(2) == type && events[i].number(5) == 0;
    };
    Strings counted_platforms;
    for (size_t i = 0; i + types.size() <= events.size(); ++i)
        if (const std::string platform = events[i].text(0) + events[i].text(1);
            is_count_of(i, types[0]) && is_count_of(i + 1, types[1]) && is_count_of(i + 2, types[2]) &&
            !has(counted_platforms, platform)) {
            counted_platforms.push_back(platform);
            const auto first = events.begin() + static_cast<ptrdiff_t>(i--);
            events.erase(first, first + 3);
        }
}

} // namespace

void read_story(const WatchRecord& record, Story& story) {
    std::vector<WatchEvent> events = events_of_main_process(record, story.run.failed());
    story.later_requests = library_requests(events);
    // A driver may load a library, or ask itself, in the middle of the loader's three requests.
    erase_where(events, [](const WatchEvent& event) {
        return has(std::vector{Event::Sought, Event::Mapped, Event::Unloaded}, event.kind);
    });
    std::stable_partition(events.begin(), events.end(),
                          [](const WatchEvent& event) { return event.kind == Event::PropertyAsked; });
    drop_loaders_own_requests(events);
    for (const WatchEvent& event : events) {
        take_setting(event, story);
        take_call(event, story.run);
        if (event.kind == Event::SoughtLoader)
            story.loader_requests.push_back({{event.text(0), event.text(1)}, event.number(2) != 0});
        if (event.kind == Event::Exited)
            story.run.own_status = static_cast<int>(event.number(0));
    }
    // A program may exit while another of its threads is in a call.
    if (const auto call = record.unfinished_calls.find(events.empty() ? 0 : events.front().process);
        call != record.unfinished_calls.end() && !story.run.own_status)
        story.run.unfinished_call = call->second;
}

} // namespace icd
