#include "advice/commands.h"
#include "base/errors.h"
#include "base/escape.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "cli/commands.h"
#include "cli/isolated_runs.h"
#include "discover/application.h"
#include "entries/driver_selection.h"
#include "entries/rules.h"
#include "os/files.h"
#include "os/process.h"
#include "os/terminal.h"
#include "probe/device_setting.h"
#include "probe/job_maker.h"
#include "probe/probe_everything.h"
#include "query/cygwin.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/loaders.h"
#include "query/names.h"
#include "repair/isolation.h"
#include "report/json.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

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
        {runs && invocation.has("--shell"), "--shell goes with --output"},
        {runs && invocation.has("--json") && !invocation.has("--each"),
         "--json goes with --output or --each; a command's output is its own"},
        {!invocation.has("--each") && (invocation.has("--require") || invocation.has("--junit")),
         "--require and --junit go with --each"},
        {!runs && invocation.has("--for"), "--for needs a command, after --"},
    };
    if (const auto* mistake = first_where(mistakes, [](const auto& m) { return m.first; }))
        throw UsageError(mistake->second);
    invocation.time_for_program();
}

Drivers named_drivers(const Invocation& invocation, Facts& facts) {
    Drivers drivers = drivers_named(facts, names_of_operands(invocation));
    if (cygwin_loader(facts) && !facts.probed) // Only an experiment tells which of them need a bridge.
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
    if (!facts.probed)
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

} // namespace

int run_isolate(const Invocation& as_typed) {
    Invocation invocation = as_typed;
    const std::map<std::string, size_t> device_numbers = take_device_numbers(invocation.operands);
    check_usage(invocation);
    Facts facts = discover_with_operands(invocation);
    if (invocation.requirement())
        probe_everything(facts, true);
    const Drivers drivers = invocation.operands.empty() ? working_drivers(facts, !invocation.has("--all"))
                                                        : named_drivers(invocation, facts);
    if (invocation.operands.empty() && (!invocation.has("--each") || drivers.empty()))
        for (const auto& [id, reason] : passed_over(facts, drivers))
            tell_user(format("warning: {} is left out: {}", id, reason));
    if (drivers.empty()) {
        const std::string message = format("no {}driver has a device; `icd-doctor scan` says why",
                                           invocation.has("--all") ? "" : "registered ");
        tell_user("icd-doctor: " + message);
        if (invocation.has("--junit"))
            return run_each(invocation, facts, {});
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
    return (invocation.has("--each") ? run_each : run_once)(invocation, facts, isolation);
}

} // namespace icd
