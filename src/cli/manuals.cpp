#include "cli/manuals.h"

#include "base/errors.h"
#include "base/ranges.h"
#include "base/version.h"
#include "knowledge/catalogue.h"

#include <functional>

namespace icd {
namespace {

constexpr std::string_view purpose = "find out why OpenCL programs cannot see a device, and mend it";

void show_options(Page& page, const std::string& title, const std::function<bool(const OptionDefinition&)>& wanted) {
    constexpr size_t column = 24;
    if (!any_of(option_definitions(), wanted))
        return;
    page.blank_line();
    page.heading(title);
    for (const OptionDefinition& option : option_definitions()) {
        const bool too_long = option.synopsis().size() + 4 > column;
        if (wanted(option) && too_long)
            page.line({"  ", {option.synopsis(), Ink::Command}});
        if (wanted(option))
            page.paragraph({"  ", {padded(too_long ? "" : option.synopsis(), column - 2), Ink::Command}},
                           std::string(option.help));
    }
}

void show_commands(Page& page) {
    page.paragraph({{"icd-doctor", Ink::Bold}, ": "}, std::string(purpose));
    page.blank_line();
    page.line({{"Usage: ", Ink::Bold}, "icd-doctor [COMMAND] [OPTION...]"});
    page.blank_line();
    page.heading("Commands");
    for (const CommandDefinition& each : command_definitions())
        page.paragraph({"  ", {padded(std::string(each.name), 10), Ink::Command}}, std::string(each.summary));
    page.blank_line();
    page.line({"Start with ", {"icd-doctor", Ink::Command}, " alone, which changes nothing. If only one program"});
    page.line({"fails, run ", {"icd-doctor trace PROGRAM", Ink::Command}, ". To list the devices without running"});
    page.line({"a kernel on them, add ", {"--quick", Ink::Command}, "."});
}

std::string roff(std::string_view text) {
    return "\\&" + replace_all(replace_all(std::string(text), "\\", "\\e"), "-", "\\-") + "\n";
}

std::string man_page() {
    std::string page = format(".TH ICD-DOCTOR 1 2026-12-25 \"icd-doctor {}\"\n.SH NAME\nicd-doctor \\- {}\n.SH "
                              "SYNOPSIS\n.B icd-doctor\n[COMMAND] [OPTION...]\n.SH COMMANDS\n",
                              version(), purpose);
    for (const CommandDefinition& command : command_definitions())
        page += ".TP\n.B " + roff(trim(format("{} {}", command.name, command.operands))) + roff(command.description);
    page += ".SH OPTIONS\n";
    for (const OptionDefinition& option : option_definitions())
        page += ".TP\n.B " + roff(option.synopsis()) +
                roff(format("{}.{}", option.help,
                            option.commands.empty() ? "" : format(" For {}.", listed(words(option.commands)))));
    page += ".SH FINDINGS\n";
    for (const CatalogueRow& row : catalogue())
        page += ".TP\n.B " + roff(row.name) + roff(format("{}. {}", row.title, row.meaning));
    page += ".SH FILES\n.TP\n.I /etc/OpenCL/vendors\nThe entries that loaders read.\n.TP\n.I "
            "/var/lib/icd-doctor\nRoot's journal, for undo. A user's is under XDG_STATE_HOME.\n.SH EXIT STATUS\n";
    for (const auto& [status, meaning] : exit_statuses())
        page += format(".TP\n.B {}\n{}", status, roff(meaning));
    return page + ".SH SEE ALSO\n.BR clinfo (1),\n.BR libOpenCL (7)\n";
}

std::string findings_page() {
    std::string page = "# Findings\n\n<!-- Made by `make docs` from src/knowledge/catalogue.cpp. -->\n\n"
                       "An **error** means that programs using the default loader lose a device that should work.\n"
                       "A **warning** means that another loader or situation would. A **note** is normal.\n"
                       "`icd-doctor explain CODE` adds the usual causes and the remedy by hand.\n\n| Code | Meaning | "
                       "Severity |\n|---|---|---|\n";
    for (const CatalogueRow& row : catalogue())
        page += format("| `{}` | {} | {} |\n", row.name, row.title, row.severity);
    return page;
}

} // namespace

std::string help_text(const Invocation& invocation) {
    Page page(invocation.style());
    const CommandDefinition& command = *invocation.command;
    const bool shows_all = invocation.has("--help-all");
    if (invocation.command_given) {
        page.line(
            {{"Usage: ", Ink::Bold}, trim(format("icd-doctor {} [OPTION...] {}", command.name, command.operands))});
        page.blank_line();
        page.paragraph({}, std::string(command.description));
    } else {
        show_commands(page);
    }
    if (invocation.command_given || shows_all)
        show_options(page, format("Options of {}", command.name), [&](const OptionDefinition& option) {
            return option.applies_to(command.name) && (shows_all || !option.is_rare());
        });
    page.blank_line();
    if (!shows_all) {
        page.line({invocation.command_given
                       ? "--help-all shows the other options."
                       : "icd-doctor COMMAND --help shows its options, and --help-all the rare ones too."});
        return page.text();
    }
    page.heading("Exit status");
    for (const auto& [status, meaning] : exit_statuses())
        page.paragraph({format("  {}  ", status)}, std::string(meaning));
    return page.text();
}

std::string generate(const std::string& what) {
    if (!has(words("man findings gpus bash zsh fish"), what))
        throw UsageError("--generate takes man, findings, gpus, bash, zsh or fish");
    return what == "man"        ? man_page()
           : what == "gpus"     ? gpu_page()
           : what == "findings" ? findings_page()
                                : completion_script(what);
}

} // namespace icd
