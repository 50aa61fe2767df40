#include "cli/definitions.h"

#include "base/ranges.h"
#include "cli/commands.h"

namespace icd {

bool OptionDefinition::applies_to(std::string_view command) const {
    return commands.empty() || has(words(commands), command);
}

bool OptionDefinition::is_rare() const {
    return has(words("--search --search-only --vendors-dir --cygwin-root --hardware-from --state-dir --timeout --color "
                     "--help --help-all "
                     "--version --user --root --from --strict --metrics --ignore --repeat --driver"),
               name);
}

std::string OptionDefinition::synopsis() const {
    return trim(format("{}{} {}", short_name().empty() ? "" : short_name() + ", ", name, value));
}

const std::vector<CommandDefinition>& command_definitions() {
    static const std::vector<CommandDefinition> table{
        {"scan", "", "Find drivers and loaders, and say what is wrong (the default)",
         "Lists GPUs, drivers and loaders, runs one small checked kernel on each device in service, and names each "
         "problem with its cause and its remedy. It changes nothing.",
         run_scan, true},
        {"fix", "", "Show the repairs as a diff; --write makes and proves them",
         "Creates missing entries, corrects faulty ones and sets aside those that can never work. With --write it "
         "journals the changes, confirms them with a checked kernel, and rolls back whatever does harm.",
         run_fix, true},
        {"undo", "", "Reverse the last fix --write",
         "Shows how the last fix --write would be reversed; --write does it. Repeat it to go further back. It refuses "
         "where a file has been edited since.",
         run_undo},
        {"verify", "[NAME...]", "Prove each device with checked bandwidth kernels",
         "Runs read, write, copy and triad kernels on each device, or on the named drivers, registered or not. "
         "A NAME is a driver's id as scan prints it, an .icd file's name, or a library's name or path.",
         run_verify},
        {"isolate", "[NAME...] [-- COMMAND...]", "Give programs exactly the drivers that you name",
         "With --output, writes an OCL_ICD_VENDORS directory and prints the shell lines that select it. With a "
         "COMMAND, runs that under a temporary one. NAME:N is that driver's device N alone. It needs no root.",
         run_isolate},
        {"trace", "[--] COMMAND...", "Run a program, and say why it lacks a device",
         "Runs the command once, unchanged, and watches what it and its children do with OpenCL. The program keeps its "
         "input and output, and the diagnosis goes to standard error. With --json, the program's output goes there "
         "instead.",
         run_trace, true},
        {"diff", "OLD [NEW]", "Say what has changed since a snapshot",
         "Compares two snapshots, or one with this machine as it is now: devices lost, gained and slowed, the changes "
         "that could explain that, and new findings. scan --save and verify --save make snapshots.",
         run_diff, true},
        {"devices", "", "Show each device's properties",
         "Shows the devices of the drivers in service, and where each loader lists them. -v adds the extensions.",
         run_devices},
        {"sdk", "", "Say whether OpenCL programs can be built here, and how",
         "Finds the headers and the link library, recommends a target version, and proves the flags with a small "
         "program.",
         run_sdk},
        {"explain", "[CODE]", "Explain a finding or an OpenCL error, or list the findings",
         "Gives the meaning, the usual causes and what to do next. CODE is a finding's code, or an OpenCL error's "
         "number or name, such as -1001 or CL_INVALID_VALUE.",
         run_explain},
        {"report", "[-- COMMAND...]", "Print a redacted Markdown report to post",
         "Prints the system, hardware, loaders, entries, variables and findings, and the trace of the command if you "
         "give one. People, hosts, private folders and a "
         "traced command's arguments are left out. What drivers print is scrubbed of addresses, serial numbers and "
         "labelled secrets.",
         run_report, true},
    };
    return table;
}

const std::vector<OptionDefinition>& option_definitions() {
    constexpr std::string_view examining = "scan fix undo verify isolate trace diff devices sdk report";
    static const std::vector<OptionDefinition> table{
        {"--write", "", "fix undo", "Make the changes"},
        {"--all", "", "fix", "The whole cure: packages, groups and variables too"},
        {"--yes", "", "fix", "With --all --write, make the steps without asking"},
        {"--driver", "PATH", "scan fix verify isolate trace diff devices report",
         "Trust this driver; fix also registers it", true},
        {"--disable", "NAME", "fix", "Keep this driver or entry out of service", true},
        {"--bridge", "", "fix", "Give Cygwin an entry that outlives driver updates"},
        {"--app", "PATH", "scan fix verify diff devices report", "Examine this program's files, without running it"},
        {"--user", "NAME", "scan verify devices report", "Examine as this account"},
        {"--pid", "PID", "scan fix verify devices report", "Examine as this running process sees the machine"},
        {"--unit", "NAME", "scan fix verify devices report", "Examine as this systemd unit, running or not"},
        {"--for", "SECONDS", "trace report isolate", "End the program after this long"},
        {"--root", "DIR", "scan fix diff report", "Inspect an unpacked image or a disk, running nothing"},
        {"--save", "FILE", "scan verify trace report", "Also write a snapshot here (- is standard output)"},
        {"--from", "FILE", "scan fix devices report",
         "Take the facts from a snapshot (- is standard input), and nothing else"},
        {"--require", "LIST", "scan verify", "Fail unless a device meets each term: 'gpu,memory>=8G'", true},
        {"--require", "LIST", "isolate", "With --each, take the drivers that have such a device", true},
        {"--brief", "", "scan verify", "Print one line, for a monitor"},
        {"--metrics", "FILE", "scan verify", "Also write Prometheus metrics here"},
        {"--ignore", "CODE", "scan verify", "Keep findings of this code out of the verdict", true},
        {"--junit", "FILE", "isolate", "With --each, also write the results as JUnit XML"},
        {"--quick", "", "scan fix report", "Only list devices, and run no kernel"},
        {"--strict", "", "scan verify", "Exit with 1 on warnings too"},
        {"--size", "SIZE", "verify", "Size of each buffer, such as 512M or 2G"},
        {"--repeat", "COUNT", "verify", "Timed passes of each kernel, up to 1000"},
        {"--min-bandwidth", "GBPS", "verify", "Fail a device that is slower than this"},
        {"--transfers", "", "verify", "Also measure copies between host and device"},
        {"--output", "DIR", "isolate", "Write the directory here"},
        {"--all", "", "isolate", "Take every working driver; a simulator must be named"},
        {"--each", "", "isolate", "Run the command once for each driver, and sum up"},
        {"--shell", "sh|fish|cmd|powershell", "isolate", "Print the lines for this shell"},
        {"--print", "flags|cmake|vscode|msbuild", "sdk", "Print only the settings, in this form"},
        {"--search", "DIR", examining, "Also look here for drivers", true},
        {"--search-only", "", examining, "Look only where entries, variables and --search point"},
        {"--vendors-dir", "DIR", examining, "Use this directory in place of the loaders' own"},
        {"--cygwin-root", "DIR", examining, "Examine this Cygwin tree too", true},
        {"--hardware-from", "DIR", examining, "Read sys, proc and dev below this directory"},
        {"--state-dir", "DIR", examining, "Keep the journal here"},
        {"--timeout", "SECONDS", examining, "Deadline for each step of a driver (default 20)"},
        {"--json", "", "", "Print one JSON object"},
        {"--color", "auto|always|never", "", "When to use colour; NO_COLOR is obeyed"},
        {"--verbose", "", "", "Show more, and log each step on standard error"},
        {"--help", "", "", "Show the everyday options"},
        {"--help-all", "", "", "Show every option, and the exit statuses"},
        {"--version", "", "", "Show the version"},
    };
    return table;
}

const std::vector<std::pair<int, std::string_view>>& exit_statuses() {
    static const std::vector<std::pair<int, std::string_view>> table{
        {status_well, "All is well; there may be warnings."},
        {status_faults,
         "Something is wrong: an error was found, a device or a traced command failed, a run of isolate --each failed, "
         "--require is not met, --strict met a warning, diff found a loss, or sdk lacks something."},
        {status_usage, "Wrong usage."},
        {status_unfinished, "icd-doctor could not finish. Nothing was changed, unless it says so."},
    };
    return table;
}

} // namespace icd
