#include "trace/tracing.h"

#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "discover/application.h"
#include "discover/classify.h"
#include "discover/discover.h"
#include "discover/process.h"

#include "knowledge/programs.h"
#include "os/confinement.h"
#include "os/files.h"
#include "os/interrupts.h"
#include "os/rights.h"
#include "os/system.h"
#include "probe/failed_loads.h"
#include "probe/job_maker.h"
#include "probe/watch_session.h"
#include "query/loaders.h"
#include "query/variables.h"
#include "trace/program_settings.h"
#include "trace/program_story.h"
#include "trace/unseen_code.h"

namespace icd {
namespace {

/// A process that gave up root's rights could still write the whole record, so all of it counts as that account's.
void lower_rights_to_choosers(std::vector<Account> choosers, Story& story) {
    const unsigned stated = story.stated_user;
    if (stated != 0 && !any_of(choosers, [&](const Account& account) { return account.id == stated; }))
        choosers.push_back({"nobody", "", os::nobody, os::nobody, {}}); // It changed user unseen, and may be anyone.
    const auto account = os::least_privileged(choosers);
    if (!account)
        return;
    Process& process = story.process;
    if (account->id != stated)
        process.lowered_from = os::account_by_id(stated);
    process.user = os::account_by_id(account->id);
    process.user.group = account->group;
    process.groups = account->groups;
    add_once(process.groups, account->group);
    process.elevated = false;
    process.caller.reset();
    // Root's child sets these, and could raise them.
    for (const Resource resource : all_resources)
        if (const auto hard = limit_on(resource, process.hard_limits))
            limit_on(resource, process.limits) = std::min(*hard, limit_on(resource, process.limits).value_or(*hard));
}

/// On Windows, a DLL that the program is linked to may start OpenCL before the watcher has come.
void note_early_start(const SystemView& view, Story& story) {
    std::string loader;
    for (const std::string& path : story.process.libraries) {
        const Library::Kind kind =
            has_opencl_entry_point(view.disk, path) ? classify(view.disk, path).kind : Library::Other;
        if (kind == Library::Driver)
            story.run.loaded_drivers.push_back(path);
        if (kind == Library::Loader && loader.empty())
            loader = path;
    }
    story.run.sees_calls = story.run.loaded_drivers.empty();
    if (!story.run.sees_calls && story.program.loader.empty())
        story.program.loader = loader;
}

Story run_program(const SystemView& view, const Strings& words, const os::Attachment& attachment) {
    Story story{{}, {}, view.process};
    const os::Command command{words, {}};
    std::optional<WatchSession> session;
    const os::Termination end = WatchSession::is_possible() ? session.emplace(false).run(command, attachment)
                                                            : os::run_attached(command, attachment);

    if (end.how == os::Termination::NotStarted)
        throw UsageError(format("cannot run {}: {}", words.front(), end.reason));
    story.run.command = words;
    story.run.was_stopped = end.how == os::Termination::TimedOut || os::was_interruption_caught();
    story.run.status = end.how == os::Termination::Exited || (end.status != 0 && end.reason.empty())
                           ? std::optional(end.status)
                           : std::nullopt;
    story.run.signal = end.reason;
    story.run.was_interrupted = os::died_of_interruption(end);
    os::forget_interruption(); // It was meant for the program. The next one ends us.

    const WatchRecord record = session ? session->read() : WatchRecord();
    read_story(record, end.process, story);
    if (view.host.windows && story.run.loaded_drivers.empty())
        note_early_start(view, story);
    for (const std::string& library : story.later_libraries)
        add_once(story.process.libraries, library);
    if (view.host.cygwin) { // The record has Windows' spelling of both, and the probes need Cygwin's.
        story.process.environment = view.process.environment;
        story.process.directory = os::from_windows_path(story.process.directory);
    }
    story.run.is_still_running = !story.run.was_stopped && !story.run.own_status && story.run.own_signal.empty() &&
                                 story.process_id != 0 &&
                                 os::real_path(format("/proc/{}/exe", story.process_id)) == story.program.path;
    if (story.program.loader.empty() && story.loader_requests.empty())
        find_start_without_loader(view, record, story);
    if (view.host.windows && story.program.path.empty() && story.run.command_failed())
        find_start_without_dll(view, record, story);
    if (session && view.process.elevated && !story.program.path.empty())
        lower_rights_to_choosers(session->accounts_taken(), story);
    story.run.unwatched = find_unwatched(view, words.front(), record);
    if (!session && story.run.unwatched.empty())
        story.run.unwatched = {{Unwatched::NoWatcher, words.front()}};
    return story;
}

std::vector<FailedLoad> failures_to_get_a_loader(const Facts& facts, const Story& story) {
    SystemView view(facts.request, story.process);
    std::vector<FailedLoad> failures = story.program.loader_failures;
    for (const auto& [request, is_linked] : story.loader_requests) {
        // A function that it lacks does no harm until it is called.
        if (const auto failure = is_linked && story.run.failed()
                                     ? why_loader_fails(view.disk, *view.linker, request.requester)
                                     : std::nullopt)
            return {*failure};
        if (is_linked)
            continue;
        const std::vector<FailedLoad> own = explain_requests(facts, JobMaker(facts).plain_job(), {request});
        const auto lack = own.empty() && story.run.failed() && story.program.loader.empty()
                              ? why_opened_loader_fails(view.disk, request.requester,
                                                        view.linker->find_for(request.requester, request.name).path)
                              : std::nullopt;
        if (own.empty())
            return lack ? std::vector{*lack} : std::vector<FailedLoad>();
        append(failures, own);
    }
    failures.resize(story.program.loader.empty() ? std::min(failures.size(), most_recorded_requests) : 0);
    return failures;
}

void use_real_paths(const Disk& disk, const std::string& directory, ProgramRun& run) {
    const auto resolve = [&](std::string& path) {
        path = path.empty() ? path : disk.real_path(os::absolute_path(path, directory));
    };
    std::for_each(run.loaded_drivers.begin(), run.loaded_drivers.end(), resolve);
    const auto resolve_each = [&](auto& items) {
        for (auto& item : items)
            resolve(item.driver);
    };
    std::for_each(run.declined_drivers.begin(), run.declined_drivers.end(), resolve);
    resolve(run.unfinished_driver);
    resolve_each(run.requests);
    resolve_each(run.contexts);
    resolve_each(run.kernels);
    resolve_each(run.failures);
}

/// A launcher that makes a directory of entries for the run, as `isolate` does, removes it before we can look.
void stand_in_for_lost_entries(Story& story, Request& request) {
    const std::string directory = story.process.variable("OCL_ICD_VENDORS").value_or("");
    story.run.lost_its_entries = is_absolute(directory) && os::status(directory).kind == FileKind::Absent &&
                                 !story.run.loaded_drivers.empty() && !story.process.variable("OCL_ICD_FILENAMES");
    if (!story.run.lost_its_entries)
        return;
    story.process.environment.erase("OCL_ICD_VENDORS");
    append(request.candidates, story.run.loaded_drivers);
}

/// What the dynamic linker did for the program, it must do for the probes.
void follow_the_linker(const Request& request, Story& story) {
    const SystemView view(request, story.process);
    const Strings folders =
        mapped(story.run.loaded_drivers, [](const std::string& driver) { return os::real_path(parent_of(driver)); });
    Strings files{story.program.path};
    append(files, story.process.libraries);
    for (const std::string& file : folders.empty() ? Strings() : files)
        for (const std::string& folder : view.linker->rpath_of(file))
            if (has(folders, os::real_path(folder)))
                add_once(story.process.inherited_rpath, folder);
    if (const auto& load = story.unfinished_load)
        story.run.unfinished_driver = view.linker->find_for(load->requester, load->name).path;
    if (!story.run.declined_drivers.empty() && !story.run.is_sanitized) // GCC's static one exports no name of its own.
        story.run.is_sanitized =
            contains(view.disk.read(story.program.path, 512 << 20).value_or(""), "AddressSanitizer");
}

} // namespace

Facts trace_program(Request request, const Strings& command, const os::Attachment& attachment) {
    const SystemView own(request, describe_own_process());
    Story story = run_program(own, command, attachment);
    Program& program = story.program;
    follow_the_linker(request, story);
    use_real_paths(own.disk, story.process.directory, story.run);
    for (const std::string& name : relevant_variables())
        if (const auto value = story.process.variable(name); value && value != own.process.variable(name))
            story.run.own_variables.push_back(name);
    for (const Resource resource : all_resources)
        if (limit_on(resource, story.process.limits).value_or(UINT64_MAX) <
            limit_on(resource, own.process.limits).value_or(UINT64_MAX))
            story.run.own_limits.push_back(resource);
    stand_in_for_lost_entries(story, request);
    if (std::string& label = story.process.security_label;
        !label.empty() && (!os::confinement_of("self").label.empty() || !os::can_take_label(label)))
        label.clear();
    program.loader = program.loader.empty() ? "" : os::absolute_path(program.loader, story.process.directory);
    const Library loader = classify(own.disk, program.loader);
    if (!program.loader.empty() && loader.kind != Library::Missing &&
        !(loader.id == own.find(own.host.windows ? "OpenCL.dll" : "libOpenCL.so.1").id))
        request.app = program.loader;
    Facts facts = discover(request, story.process, own.host.windows ? AppOrigin::Named : AppOrigin::Observed);

    Strings files{program.path};
    append(files, story.process.libraries);
    program.known_as = identify_program(files);
    read_program_settings(own.disk, story.process, files, command, program);
    program.path = program.path.empty() ? command.front() : program.path;
    program.has_built_in_loader = facts.program && facts.program->has_built_in_loader;
    program.loader_failures = failures_to_get_a_loader(facts, story);
    program.uses_opencl = !program.loader.empty() || !program.loader_failures.empty();
    story.later_requests.resize(
        story.run.kernels.empty() ? std::min(story.later_requests.size(), most_recorded_requests) : 0);
    story.run.failed_loads = explain_requests(facts, JobMaker(facts).plain_job(), story.later_requests);
    program.run = story.run;
    facts.program = program;
    for (const std::string& name : story.run.own_variables)
        facts.variable_origins[name] = "the program or its launcher";
    return facts;
}

void compare_with_ordinary_program(Facts& facts) {
    if (!facts.program || !facts.program->run || !facts.program->uses_opencl || !facts.program->run->kernels.empty())
        return;
    Request request = facts.request;
    request.app.clear();
    const Facts ordinary = discover(request);
    const JobMaker jobs(ordinary);
    if (const Loader* loader = default_loader(ordinary);
        loader && !jobs.restraint_on(*loader) && !meets_fatal_entry(ordinary, *loader))
        facts.program->run->ordinary = run_job(jobs.job_for(*loader));
}

} // namespace icd
