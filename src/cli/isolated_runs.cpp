#include "cli/isolated_runs.h"

#include "base/errors.h"
#include "base/ranges.h"
#include "base/stopwatch.h"
#include "cli/commands.h"
#include "cli/output_file.h"
#include "diagnose/requirements.h"
#include "knowledge/call_conditions.h"
#include "os/scratch.h"
#include "probe/watch_session.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "repair/isolation.h"
#include "report/json.h"
#include "report/monitoring.h"
#include "trace/program_story.h"
#include "trace/unseen_code.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"
#include "wording/program_phrases.h"

namespace icd {
namespace {

struct Ending {
    os::Termination termination;
    WatchRecord record;
    bool has_leaked = false; ///< It got other drivers too.
};

/// Windows' loaders obey no variable, so there the watcher does the isolating, and can tell where that fell short.
bool tell_of_leaks(const Facts& facts, const Drivers& drivers, const std::string& program, const WatchRecord& record) {
    std::vector<Unwatched> foreign = find_unwatched(SystemView(facts.request, facts.process), program, record);
    erase_where(foreign, [](const Unwatched& each) { return each.reason != Unwatched::OtherArchitecture; });
    for (const Unwatched& unwatched : foreign)
        tell_user(format("warning: {} is a 32-bit program, so it saw every driver.", unwatched.program));
    Drivers strays;
    for (const WatchEvent& event : record.events)
        if (const Driver* driver = event.kind == watcher::Event::Mapped ? driver_at(facts, event.text(0)) : nullptr;
            driver && !has(drivers, driver) && registration_of(facts, *driver))
            add_once(strays, driver);
    if (!strays.empty())
        tell_user(
            format("warning: the program also loaded {}, by a means that isolate cannot reach.", ids_phrase(strays)));
    return !strays.empty() || !foreign.empty();
}

Ending run_under(const Invocation& invocation, const Facts& facts, const Isolation& isolation) {
    const Drivers& drivers = isolation.drivers;
    const Strings program = invocation.program.value_or(Strings());
    const os::ScratchDirectory directory;
    (isolation.is_ordered ? write_isolated_in_order : write_isolated)(facts, drivers, directory.path());
    os::Command command{program, variables_for(facts, isolation, directory.path())};
    command.environment["ICD_DOCTOR_DRIVERS"] =
        join(mapped(drivers, [](const Driver* driver) { return driver->id; }), " ");
    const os::Attachment attachment{invocation.has("--json") || invocation.value("--junit") == "-",
                                    invocation.time_for_program()};

    const bool watches_calls = invocation.has("--each");
    std::optional<WatchSession> session;
    if (facts.host.windows || (watches_calls && WatchSession::is_possible()))
        session.emplace(!watches_calls);
    if (session && facts.host.windows) {
        Drivers native = drivers;
        erase_where(native, [](const Driver* driver) { return driver->library.needs_cygwin; });
        session->isolate(mapped(native, [](const Driver* driver) { return driver->path(); }));
    }
    Ending ending{session ? session->run(command, attachment) : os::run_attached(command, attachment),
                  session ? session->read() : WatchRecord()};
    ending.has_leaked = facts.host.windows && tell_of_leaks(facts, drivers, program.front(), ending.record);
    if (ending.termination.how == os::Termination::NotStarted) {
        tell_user(format("icd-doctor: cannot run {}: {}", program.front(), ending.termination.reason));
        ending.termination.status = 127; // As shells have it.
    }
    return ending;
}

/// The last thing that went wrong in its use of OpenCL. Empty if nothing did.
std::string last_trouble(const Ending& ending) {
    Story story;
    story.run.was_stopped = ending.termination.how == os::Termination::TimedOut;
    story.run.status =
        ending.termination.how == os::Termination::Exited ? std::optional(ending.termination.status) : std::nullopt;
    story.run.signal = ending.termination.reason;
    read_story(ending.record, ending.termination.process, story);
    const ProgramRun& run = story.run;
    if (!run.unfinished_call.empty())
        return " in " + run.unfinished_call;
    if (const OpenClFailure* failure =
            first_where(run.failures, [](const OpenClFailure& f) { return !f.was_survived; })) {
        const auto broken = broken_condition(*failure);
        return format(", after {} gave {}{}", failure->call, error_name(failure->error),
                      broken ? ": " + broken->second.words : "");
    }
    if (run.ended_after_request && !run.requests.empty() && run.requests.back().count == 0)
        return format(", after it asked for {} and got none", type_phrase(run.requests.back().type));
    return {};
}

IsolatedRun run_with(const Invocation& invocation, const Facts& facts, const Isolation& isolation,
                     const Driver& driver) {
    tell_user(format("== {} ==", driver.id));
    const Stopwatch watch;
    const Ending ending = run_under(invocation, facts, isolation.only(&driver));
    os::throw_if_interrupted();
    const os::Termination& end = ending.termination;
    IsolatedRun run{driver.id, IsolatedRun::Failed, "", watch.seconds()};
    if (end.how == os::Termination::TimedOut) {
        run.reason = format("stopped at {} s", invocation.value("--for"));
    } else if (end.how == os::Termination::NotStarted) {
        run.reason = "it could not be started: " + end.reason;
    } else if (end.how == os::Termination::Crashed) {
        run.reason = "killed by " + end.reason;
    } else {
        run.status = end.status;
        run.reason = format("failed with status {}", end.status);
    }
    if (run.status == 0 && ending.has_leaked)
        return {driver.id, IsolatedRun::Failed, "it passed, but could not be kept from other drivers", run.seconds, 0};
    if (run.status == 0)
        return {driver.id, IsolatedRun::Passed, "", run.seconds, 0};
    run.reason += last_trouble(ending);
    return run;
}

void show_runs(Page& page, const std::vector<IsolatedRun>& runs) {
    std::map<IsolatedRun::Outcome, size_t> counts;
    for (const IsolatedRun& run : runs) {
        ++counts[run.outcome];
        const Span name{padded(run.driver + " ", 18), Ink::Bold};
        const Span time{padded(format("{:.1f} s ", run.seconds), 9), Ink::Dim};
        if (run.outcome == IsolatedRun::Skipped)
            page.paragraph({"  ", page.mark(Mark::Warning), name}, "skipped: " + run.reason);
        else if (run.outcome == IsolatedRun::Passed)
            page.line({"  ", page.mark(Mark::Good), name, time, "passed"});
        else
            page.paragraph({"  ", page.mark(Mark::Error), name, time}, run.reason);
    }
    page.line({{format("{} passed, {} failed.", counts[IsolatedRun::Passed], counts[IsolatedRun::Failed]),
                counts[IsolatedRun::Failed] == 0 && counts[IsolatedRun::Passed] > 0 ? Ink::Good : Ink::Error}});
}

} // namespace

EnvironmentChanges variables_for(const Facts& facts, const Isolation& isolation, const std::string& directory) {
    EnvironmentChanges variables = isolation.is_ordered ? order_of(facts, isolation.drivers) : EnvironmentChanges();
    variables.merge(selection_of(facts, directory));
    for (const auto& [driver, settings] : isolation.device_settings)
        if (has(isolation.drivers, driver))
            variables.insert(settings.begin(), settings.end());
    return variables;
}

std::map<std::string, std::string> passed_over(const Facts& facts, const Drivers& taken) {
    std::map<std::string, std::string> reasons;
    for (const Driver& driver : facts.drivers) {
        const Probe& probe = driver.probe;
        if (!driver.native || !registration_of(facts, driver) || has(taken, &driver))
            continue;
        if (driver.access.distrust.has_value())
            reasons[driver.id] = "an ordinary user could replace it";
        else if (probe.died() || probe.ending == Probe::LoadFailed)
            reasons[driver.id] = probe.died() ? "it " + describe_death(probe) : "it cannot be loaded";
    }
    return reasons;
}

int run_once(const Invocation& invocation, const Facts& facts, const Isolation& isolation) {
    const os::Termination end = run_under(invocation, facts, isolation).termination;
    if (os::died_of_interruption(end))
        throw Interrupted();
    return end.how == os::Termination::TimedOut ? 124 : end.status; // As timeout(1) has it.
}

int run_each(const Invocation& invocation, const Facts& facts, const Isolation& isolation) {
    const OutputFile junit(invocation, "--junit",
                           {"an icd-doctor results file",
                            [](std::string_view bytes) { return contains(bytes, junit_suite); },
                            16 << 20,
                            {}});
    const auto requirement = invocation.requirement();
    std::vector<IsolatedRun> runs;
    for (const Driver* driver : isolation.drivers)
        runs.push_back(!requirement || is_met(*requirement, devices_of(*driver))
                           ? run_with(invocation, facts, isolation, *driver)
                           : IsolatedRun{driver->id, IsolatedRun::Skipped,
                                         describe_unmet(facts, *requirement, devices_of(*driver), {}).summary});
    if (invocation.operands.empty())
        for (const auto& [id, reason] : passed_over(facts, isolation.drivers))
            runs.push_back({id, IsolatedRun::Skipped, reason});
    Page table(invocation.style(os::Stream::Error));
    show_runs(table, runs);
    os::write(os::Stream::Error, "\n" + table.text());
    print(invocation.has("--json") ? runs_json(runs) : "");
    const auto has_one = [&](IsolatedRun::Outcome outcome) {
        return any_of(runs, [&](const IsolatedRun& run) { return run.outcome == outcome; });
    };
    // A CI server that reads only the file must see a failure too.
    if (!has_one(IsolatedRun::Passed) && !has_one(IsolatedRun::Failed))
        runs.push_back(
            {"any driver", IsolatedRun::Failed, "the command was not run, since no driver has a device for it"});
    junit.write(as_junit(runs));
    return has_one(IsolatedRun::Failed) ? status_faults : status_well;
}

} // namespace icd
