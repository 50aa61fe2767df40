#include "trace/program_story.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/limits.h"
#include "trace/watched_process.h"

#include <CL/cl.h>

namespace icd {
namespace {

using watcher::Event;

constexpr size_t most_failures = 16;
constexpr size_t longest_log = 16 << 10;

/// Of items such as NAME=value.
Environment named_values(const Strings& items) {
    Environment values;
    for (const std::string& item : items)
        if (const size_t equals = item.find('='); equals != std::string::npos)
            values.emplace(item.substr(0, equals), item.substr(equals + 1));
    return values;
}

void take_setting(const WatchRecord& record, const WatchEvent& event, Story& story) {
    Process& process = story.process;
    story.program.path = event.text(1);
    story.program.loader = event.text(3);
    story.stated_user = static_cast<unsigned>(event.number(5));
    story.run.is_sanitized = event.number(6) != 0;
    process.directory = event.text(2);
    if (const std::string label = trim(event.text(10)); ends_with(label, " (enforce)"))
        process.security_label = label.substr(0, label.rfind(" ("));
    process.environment = named_values(record.list(event.text(7)));
    process.libraries.clear();
    for (const std::string& path : record.list(event.text(8)))
        if (has_separator(path))
            process.libraries.push_back(is_absolute(path) ? path : join_path(process.directory, path));
    for (const std::string& path : process.libraries)
        if (matches(file_name(path), "libasan.so*") || matches(file_name(path), "libclang_rt.asan*"))
            story.run.sanitizer = path;
    const Environment limits = named_values(words(value_of(record.texts, event.text(9)).value_or("")));
    for (const Resource resource : all_resources)
        if (const auto limit = value_of(limits, std::string(names_of(resource).limits_item)))
            limit_on(resource, process.limits) = parse_number(*limit);
}

OpenClFailure failure_in(const WatchEvent& event) {
    OpenClFailure failure{event.text(0), event.text(1), static_cast<int>(event.number(2))};
    failure.is_build = has(words("clBuildProgram clCompileProgram clLinkProgram"), failure.call);
    failure.particulars = named_values(words(event.text(3), "\n"));
    failure.device = trim(failure.particulars["CL_DEVICE_NAME"]);
    failure.particulars.erase("CL_DEVICE_NAME");
    failure.options = event.text(4);
    failure.log = trim(event.text(5).substr(0, longest_log));
    return failure;
}

void take_call(const WatchEvent& event, ProgramRun& run) {
    const std::string driver = event.text(0);
    if (event.kind == Event::DriverLoaded)
        add_once(run.loaded_drivers, driver);
    else if (event.kind == Event::PropertyAsked)
        add_once(run.properties, static_cast<uint64_t>(event.number(1)));
    else if (event.kind == Event::ContextMade || event.kind == Event::KernelRan)
        add_once(event.kind == Event::ContextMade ? run.contexts : run.kernels, DeviceUse{driver, trim(event.text(1))});
    else if (event.kind == Event::DevicesAsked)
        run.requests.push_back({driver, trim(event.text(1)), static_cast<uint64_t>(event.number(2)),
                                static_cast<int>(event.number(3)), static_cast<uint64_t>(event.number(4))});
    else if (event.kind == Event::CallFailed)
        run.failures.push_back(failure_in(event));
    else if (event.kind != Event::WentOn)
        return;
    run.ended_after_request = event.kind == Event::DevicesAsked;
    for (OpenClFailure& failure : run.failures)
        failure.was_survived |= has(std::vector{Event::ContextMade, Event::KernelRan, Event::WentOn}, event.kind);
    if (run.failures.size() > most_failures) { // What it got over goes first. Of the rest, the first is the cause.
        const bool is_oldest_survived = run.failures.front().was_survived;
        run.failures.erase(is_oldest_survived ? run.failures.begin() : run.failures.end() - 1);
    }
}

void take_unfinished_call(const WatchedProcess& process, const UnfinishedCall& call, Story& story) {
    story.run.unfinished_call = call.name;
    for (const WatchEvent& event : process.events) {
        if (event.kind == Event::DriverLoaded && (!call.driver || call.driver == event.number(1))) {
            story.run.unfinished_driver = event.text(0);
            story.unfinished_load.reset();
        }
        // Under a sanitizer, the request seems to come from that.
        const bool is_loaders = event.text(1) == story.program.loader || story.run.is_sanitized;
        if (event.kind == Event::Sought && !call.driver && is_loaders)
            story.unfinished_load = LibraryRequest{event.text(0), event.text(1)};
    }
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

void read_story(const WatchRecord& record, uint64_t command, Story& story) {
    const std::optional<WatchedProcess> process = main_process(record, command, story.run);
    if (!process)
        return;
    story.process_id = process->id;
    story.run.own_status = process->status;
    story.run.own_signal = process->signal;
    std::vector<WatchEvent> events = process->events;
    std::copy_if(record.events.begin(), record.events.end(), std::back_inserter(events),
                 [](const WatchEvent& event) { return event.kind == Event::Mapped && event.process == 0; });
    story.later_requests = library_requests(events);
    for (const WatchEvent& event : process->events)
        if (event.kind == Event::Mapped && is_windows_path(event.text(0)))
            story.later_libraries.push_back(event.text(0));
    // A driver may load a library, or ask itself, in the middle of the loader's three requests.
    erase_where(events,
                [](const WatchEvent& event) { return event.kind == Event::Sought || event.kind == Event::Mapped; });
    std::stable_partition(events.begin(), events.end(),
                          [](const WatchEvent& event) { return event.kind == Event::PropertyAsked; });
    drop_loaders_own_requests(events);
    for (const WatchEvent& event : events) {
        take_call(event, story.run);
        // A later moment replaces an earlier one, in whatever order two threads wrote them.
        if (event.kind == Event::Setting && (story.program.loader.empty() || !event.text(3).empty()))
            take_setting(record, event, story);
        else if (event.kind == Event::DelayedLoadFailed && story.run.died_of_a_fault())
            story.program.missing = {{{file_name(story.program.path), event.text(0)},
                                      {event.text(1).empty() ? Lack::File : Lack::Function, event.text(1)},
                                      "",
                                      "",
                                      {}}};
        else if (event.kind == Event::SoughtLoader)
            story.loader_requests.push_back({{event.text(0), event.text(1)}, event.number(2) != 0});
        else if (event.kind == Event::DriverDeclined)
            add_once(story.run.declined_drivers, event.text(0));
        else if (event.kind == Event::Faulted && story.run.died_of_a_fault())
            story.run.faulting_module = event.text(0);
        else if (event.kind == Event::NoPlatform)
            add_once(story.run.calls_without_platform, event.text(0));
        else if (event.kind == Event::LocalExcess)
            story.run.local_excess = {static_cast<uint64_t>(event.number(0)), static_cast<uint64_t>(event.number(1))};
        story.run.was_forked |= event.kind == Event::Forked;
        story.run.saw_work_finish |= event.kind == Event::Waited;
    }
    if (process->unfinished_call)
        take_unfinished_call(*process, *process->unfinished_call, story);
    if (story.run.was_forked && !story.run.saw_work_finish && process->unfinished_call)
        story.run.kernels.clear(); // They were queued, and no thread was there to run them.
}

} // namespace icd
