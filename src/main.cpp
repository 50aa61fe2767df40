#include "base/errors.h"
#include "base/log.h"
#include "base/ranges.h"
#include "base/version.h"
#include "child/child.h"
#include "cli/commands.h"
#include "cli/manuals.h"
#include "cli/other_process.h"
#include "cli/own_window.h"
#include "cli/status_line.h"
#include "os/confinement.h"
#include "os/process.h"
#include "os/read_failures.h"
#include "os/scratch.h"
#include "os/system.h"
#include "os/terminal.h"
#include "probe/job.h"
#include "report/json.h"
#include "report/monitoring.h"
#include "report/page.h"

namespace icd {
namespace {

Strings silent_mounts() {
    Strings lines;
    for (const ReadFailure& failure : os::read_failures())
        if (failure.is_silent_mount())
            lines.push_back(describe(failure));
    return lines;
}

/// The kernel would kill us without a word.
void require_memory_to_run() {
    if (const uint64_t most = os::confinement_of("self").most_memory.value_or(UINT64_MAX); most < 32 << 20)
        throw Failure(format("this control group allows {} of memory (MemoryMax, or --memory), which is too little to "
                             "probe a driver in. "
                             "Raise that, or examine it from outside with --unit or --pid",
                             byte_size(most)));
}

int run(const Strings& arguments, std::string& command) {
    if (arguments.size() == 2 && arguments[0] == "--generate") {
        print(generate(arguments[1]));
        return status_well;
    }
    const bool is_in_unit = arguments.size() > 2 && arguments[0] == in_unit_flag;
    Invocation invocation = parse_command_line({arguments.begin() + (is_in_unit ? 2 : 0), arguments.end()});
    invocation.is_in_unit = is_in_unit;
    invocation.security_label = is_in_unit ? arguments[1].substr(arguments[1].find(':') + 1) : "";
    command = invocation.command->name;
    if (const bool wants_help = invocation.has("--help") || invocation.has("--help-all");
        wants_help || invocation.has("--version")) {
        print(wants_help ? help_text(invocation) : format("icd-doctor {}\n", version()));
        return status_well;
    }
    if (invocation.has("--verbose"))
        start_logging();
    show_status_line();
    if (invocation.has("--timeout"))
        os::set_mount_deadline(invocation.timeout());
    const bool reads_only_its_arguments =
        command == "explain" || invocation.has("--from") || (command == "diff" && invocation.operands.size() > 1);
    if (!reads_only_its_arguments) {
        require_memory_to_run();
        os::remove_abandoned_scratch();
    }
    const int status = invocation.command->run(invocation);
    // These two have it among their findings.
    if (command != "scan" && command != "report")
        for (const std::string& line : silent_mounts())
            tell_user("note: " + line);
    return status;
}

/// Wrapped on a terminal, but not in a log, which people search. Indented lines are commands, and stay whole.
void show_error(const std::string& message) {
    Style style;
    style.width = std::max(style.width, os::terminal_width());
    Page page(style);
    for (const std::string& line : split("icd-doctor: " + message, '\n')) {
        if (os::is_terminal(os::Stream::Error) && line.size() > style.width && !starts_with(line, " "))
            page.paragraph({}, line);
        else
            page.line({{line, starts_with(line, " ") ? Ink::Command : Ink::Plain}});
    }
    os::write(os::Stream::Error, page.text());
}

int give_up(const Strings& arguments, const std::string& command, std::string message, int status) {
    for (const std::string& line : silent_mounts())
        message += contains(message, line) ? "" : format("\nNote that {}.", line);
    for (const std::string& change : changes_noted())
        message += "\n" + change;
    show_error(message);
    const Strings own(arguments.begin(), std::find(arguments.begin(), arguments.end(), "--"));
    if (has(own, "--json"))
        os::write(os::Stream::Out, error_json(command, message));
    else if (has(own, "--brief"))
        os::write(os::Stream::Out, brief_failure(message));
    return status;
}

int run_and_report(const Strings& arguments) {
    std::string command;
    try {
        if (!arguments.empty() && arguments[0] == child_flag)
            return run_child({arguments.begin() + 1, arguments.end()});
        os::survive_file_size_limit();
        return run(arguments, command);
    } catch (const Interrupted&) {
        os::exit_interrupted();
    } catch (const UsageError& error) {
        return give_up(arguments, command,
                       error.what() + std::string(command.empty() ? "\nSee icd-doctor --help." : ""), status_usage);
    } catch (const std::bad_alloc&) {
        return give_up(arguments, command, "it ran out of memory; see ulimit -v", status_unfinished);
    } catch (const std::exception& error) {
        return give_up(arguments, command, error.what(), status_unfinished);
    }
}

} // namespace
} // namespace icd

int main(int count, char** values) {
    const icd::Strings arguments = icd::os::arguments(count, values);
    return icd::is_in_own_window(arguments) ? icd::run_in_own_window(arguments, icd::run_and_report)
                                            : icd::run_and_report(arguments);
}
