#include "advice/commands.h"
#include "base/errors.h"
#include "base/escape.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "base/stopwatch.h"
#include "cli/commands.h"
#include "discover/application.h"
#include "entries/driver_selection.h"
#include "entries/rules.h"
#include "os/files.h"
#include "os/process.h"
#include "os/scratch.h"
#include "os/terminal.h"
#include "probe/device_setting.h"
#include "probe/job_maker.h"
#include "probe/probe_everything.h"
#include "probe/watch_session.h"
#include "query/cygwin.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/loaders.h"
#include "query/names.h"
#include "repair/isolation.h"
#include "report/json.h"
#include "trace/unseen_code.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

using Drivers = std::vector<const Driver*>;
using Reasons = std::map<std::string, std::string>;

/// The drivers, and the devices of them, that a program is to see.
struct Isolation {
    Drivers drivers;
    std::map<const Driver*, EnvironmentChanges> device_settings = {};
    bool is_ordered = false;

    Isolation only(const Driver* driver) const { return {{driver}, device_settings}; }
};

/// Takes each `:N` off, and returns them by name.
std::map<std::string, size_t> take_device_numbers(Strings& operands) {
    std::map<std::string, size_t> numbers;
    for (std::string& operand : operands) {
        const size_t colon = operand.rfind(':');
        const auto number = colon == std::string::npos || os::status(operand).exists()
                                ? std::nullopt
                                : parse_number(operand.substr(colon + 1));
        if (number)
            operand.erase(colon);
        if (number && !numbers.emplace(operand, *number).second)
            throw UsageError(format("name one device of {}, or the whole driver", operand));
    }
    return numbers;
}

EnvironmentChanges variables_for(const Facts& facts, const Isolation& isolation, const std::string& directory) {
    EnvironmentChanges variables = isolation.is_ordered ? order_of(facts, isolation.drivers) : EnvironmentChanges();
    variables.merge(selection_of(facts, directory));
    for (const auto& [driver, settings] : isolation.device_settings)
        if (has(isolation.drivers, driver))
            variables.insert(settings.begin(), settings.end());
    return variables;
}

void tell_if_out_of_order(const Facts& facts, const Isolation& isolation, const std::string& directory) {
    const Loader* loader = default_loader(facts);
    const JobMaker jobs(facts);
    if (!isolation.is_ordered || !loader || !jobs.may_try(*loader))
        return;
    Job job = jobs.job_for(*loader, directory);
    for (const auto& [name, value] : variables_for(facts, isolation, directory))
        job.environment[name] = value;
    Drivers listed;
    for (const Platform& platform : run_job(job).platforms)
        if (const Driver* driver = driver_behind(facts, platform); has(isolation.drivers, driver))
            add_once(listed, driver);
    Drivers named = isolation.drivers;
    erase_where(named, [&](const Driver* driver) { return !has(listed, driver); });
    if (listed != named)
        tell_user(format("note: {} lists {} first, since it goes by the file system's order. `isolate NAME... -- "
                         "COMMAND` keeps the order named.",
                         loader_phrase(*loader), listed.front()->id));
}

/// A wheel's loader also reads the entries beside it, whatever the variables say.
void tell_of_bundled_drivers(const Facts& facts, const Strings& program) {
    Request request = facts.request;
    request.app = program_started_by(program);
    const SystemView view(request, facts.process);
    const Library loader = inspect_python_application(view).loader;
    for (const std::string& entry :
         loader.traits.reads_bundled_entries ? view.disk.expand(join_path(parent_of(loader.path), "*.icd")) : Strings())
        tell_user(format("warning: the program's own loader also loads {}, which no variable can leave out. It will "
                         "see that driver too.",
                         entry));
}

void check_usage(const Invocation& invocation) {
    const bool named = !invocation.operands.empty();
    const bool runs = invocation.program.has_value();
    const std::vector<std::pair<bool, const char*>> mistakes{
        {!named && !invocation.has("--all") && !invocation.has("--each"),
         "name the drivers to isolate, or give --all or --each"},
        {named && invocation.has("--all"), "give either names or --all, not both"},
        {runs && invocation.program->empty(), "a command must follow --"},
        {invocation.has("--each") && !runs, "--each needs a command, after --"},
        {runs == invocation.has("--output"), "give either --output DIR or a command after --"},
        {runs && (invocation.has("--json") || invocation.has("--shell")),
         "--json and --shell go with --output; a command's output is its own"},
    };
    if (const auto* mistake = first_where(mistakes, [](const auto& m) { return m.first; }))
        throw UsageError(mistake->second);
}

Drivers named_drivers(const Invocation& invocation, Facts& facts) {
    Drivers drivers = drivers_named(facts, names_of_operands(invocation));
    if (cygwin_loader(facts)) // Only an experiment tells which of them need a bridge.
        probe_everything(facts);
    for (const Driver* driver : drivers) {
        const bool is_probed = !driver->probe.restraint && !driver->access.distrust;
        const Probe probe = is_probed ? run_job(JobMaker(facts).job_for({driver})) : Probe();
        if (const auto distrust = probe.refusal ? probe.refusal : driver->access.distrust)
            throw Failure(format("{} is not given to root's programs, because {}. If you trust it, add --driver {}",
                                 driver->id, describe(*distrust), shell_word(driver->real_path, shell_of(facts))));
        // Still allowed: a driver may be isolated in order to debug it.
        if (is_probed && !probe.works())
            tell_user(
                format("warning: {} offers no device here; `icd-doctor verify {}` says why", driver->id, driver->id));
    }
    return drivers;
}

Drivers working_drivers(Facts& facts, bool registered_only) {
    probe_everything(facts);
    Drivers drivers;
    for (const Driver& driver : facts.drivers)
        if (driver.probe.works() && registration_of(facts, driver))
            drivers.push_back(&driver);
    for (const Driver& driver : facts.drivers) {
        Served served;
        for (const Driver* chosen : drivers)
            served[chosen] = nullptr;
        EntrySource anywhere;
        anywhere.path = driver.origin.prefix;
        if (!registered_only && driver.probe.works() && !has(drivers, &driver) &&
            !reason_to_leave_out(facts, anywhere, served, driver))
            drivers.push_back(&driver);
    }
    erase_where(drivers, [](const Driver* driver) { return driver->access.distrust.has_value(); });
    return drivers;
}

/// The ids of registered drivers that may have a device and are not taken, each with the reason.
Reasons passed_over(const Facts& facts, const Drivers& taken) {
    Reasons reasons;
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

int write_directory(const Invocation& invocation, const Facts& facts, const Isolation& isolation) {
    const Drivers& drivers = isolation.drivers;
    const std::map<std::string, Shell> shells{
        {"sh", Shell::Sh}, {"fish", Shell::Fish}, {"cmd", Shell::Cmd}, {"powershell", Shell::PowerShell}};
    const Shell shell = invocation.has("--shell") ? shells.at(invocation.value("--shell")) : Shell::Sh;
    const std::string directory = invocation.value("--output");
    const EnvironmentChanges selection = variables_for(facts, isolation, directory);
    std::string lines;
    for (auto change = selection.rbegin(); change != selection.rend(); ++change) {
        const ShellCommand line{shell, {}, {*change}};
        if (!can_be_spelled(line))
            throw UsageError(format("cmd cannot quote {}; choose a path without %, \", `, $ or line breaks",
                                    change->second.value_or("")));
        lines += spelled(line) + (shell == Shell::Fish ? ";\n" : "\n"); // fish's eval joins the lines.
    }
    write_isolated(facts, drivers, directory);
    note_change(format("{} was written.", directory));
    tell_user(format("Wrote {} with {}.", directory,
                     listed(mapped(drivers, [](const Driver* driver) { return driver->id; }))));
    tell_if_out_of_order(facts, isolation, os::absolute_path(directory));
    print(invocation.has("--json") ? isolate_json(drivers, selection) : lines);
    return status_well;
}

/// Windows' loaders obey no variable, so the watcher shows them other entries.
os::Termination run_with_only(const Facts& facts, const Drivers& drivers, const os::Command& command) {
    const WatchSession session(true);
    Drivers native = drivers;
    erase_where(native, [](const Driver* driver) { return driver->library.needs_cygwin; });
    session.isolate(mapped(native, [](const Driver* driver) { return driver->path(); }));
    os::Termination end = session.run(command, {});
    const WatchRecord record = session.read();
    for (const Unwatched& program :
         find_unwatched(SystemView(facts.request, facts.process), command.arguments.front(), record))
        if (program.reason == Unwatched::OtherArchitecture)
            tell_user(format("warning: {} is a 32-bit program, so it saw every driver.", program.program));
    Drivers strays;
    for (const WatchEvent& event : record.events)
        if (const Driver* driver = event.kind == watcher::Event::Mapped ? driver_at(facts, event.text(0)) : nullptr;
            driver && !has(drivers, driver) && registration_of(facts, *driver))
            add_once(strays, driver);
    if (!strays.empty())
        tell_user(
            format("warning: the program also loaded {}, by a means that isolate cannot reach.", ids_phrase(strays)));
    return end;
}

os::Termination run_under(const Facts& facts, const Isolation& isolation, const Strings& program) {
    const Drivers& drivers = isolation.drivers;
    const os::ScratchDirectory directory;
    (isolation.is_ordered ? write_isolated_in_order : write_isolated)(facts, drivers, directory.path());
    os::Command command{program, variables_for(facts, isolation, directory.path())};
    command.environment["ICD_DOCTOR_DRIVERS"] =
        join(mapped(drivers, [](const Driver* driver) { return driver->id; }), " ");
    os::Termination end = facts.host.windows ? run_with_only(facts, drivers, command) : os::run_attached(command);
    if (end.how == os::Termination::NotStarted) {
        tell_user(format("icd-doctor: cannot run {}: {}", program.front(), end.reason));
        end.status = 127; // As shells have it.
    }
    return end;
}

int run_each(const Invocation& invocation, const Facts& facts, const Isolation& isolation, const Strings& program) {
    const Drivers& drivers = isolation.drivers;
    Page table(invocation.style(os::Stream::Error));
    size_t failures = 0;
    for (const Driver* driver : drivers) {
        tell_user(format("== {} ==", driver->id));
        const Stopwatch watch;
        const os::Termination end = run_under(facts, isolation.only(driver), program);
        os::throw_if_interrupted();
        failures += end.status != 0 ? 1 : 0;
        const std::string outcome = end.status == 0                       ? "passed"
                                    : end.how == os::Termination::Crashed ? "killed by " + end.reason
                                                                          : format("failed with status {}", end.status);
        table.line({"  ",
                    table.mark(end.status == 0 ? Mark::Good : Mark::Error),
                    {padded(driver->id + " ", 18), Ink::Bold},
                    padded(outcome, 26),
                    {format("{:.1f} s", watch.seconds()), Ink::Dim}});
    }
    for (const auto& [id, reason] : invocation.operands.empty() ? passed_over(facts, drivers) : Reasons())
        table.paragraph({"  ", table.mark(Mark::Warning), {padded(id + " ", 18), Ink::Bold}}, "skipped: " + reason);
    table.line({{format("{} passed, {} failed.", drivers.size() - failures, failures),
                 failures == 0 ? Ink::Good : Ink::Error}});
    os::write(os::Stream::Error, "\n" + table.text());
    return failures == 0 ? status_well : status_faults;
}

} // namespace

int run_isolate(const Invocation& as_typed) {
    Invocation invocation = as_typed;
    const std::map<std::string, size_t> device_numbers = take_device_numbers(invocation.operands);
    check_usage(invocation);
    Facts facts = discover_with_operands(invocation);
    const Drivers drivers = invocation.operands.empty() ? working_drivers(facts, !invocation.has("--all"))
                                                        : named_drivers(invocation, facts);
    if (invocation.operands.empty() && (!invocation.has("--each") || drivers.empty()))
        for (const auto& [id, reason] : passed_over(facts, drivers))
            tell_user(format("warning: {} is left out: {}", id, reason));
    if (drivers.empty()) {
        const std::string message = format("no {}driver has a device; `icd-doctor scan` says why",
                                           invocation.has("--all") ? "" : "registered ");
        tell_user("icd-doctor: " + message);
        print(invocation.has("--json") ? error_json("isolate", message) : "");
        return status_faults;
    }
    if (facts.host.windows && !invocation.program)
        tell_user("note: such a directory is for Cygwin programs. For a native one, use `isolate NAME -- PROGRAM`.");
    Isolation isolation{drivers, {}, invocation.operands.size() > 1 && drivers.size() > 1};
    const Strings names = names_of_operands(invocation);
    for (size_t i = 0; i < names.size(); ++i)
        if (const auto number = device_numbers.find(invocation.operands[i]); number != device_numbers.end())
            for (const Driver* driver : drivers_named(facts, {names[i]}))
                isolation.device_settings[driver] = setting_for_device(facts, *driver, number->second);
    if (!invocation.program)
        return write_directory(invocation, facts, isolation);
    tell_of_bundled_drivers(facts, *invocation.program);
    if (invocation.has("--each"))
        return run_each(invocation, facts, isolation, *invocation.program);
    const os::Termination end = run_under(facts, isolation, *invocation.program);
    if (os::died_of_interruption(end))
        throw Interrupted();
    return end.status;
}

} // namespace icd
