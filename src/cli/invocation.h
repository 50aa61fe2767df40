// Holds a parsed command line.
#pragma once

#include "cli/definitions.h"
#include "model/facts.h"
#include "model/requirement.h"
#include "os/terminal.h"
#include "report/page.h"

namespace icd {

/// A parsed command line.
struct Invocation {
    const CommandDefinition* command = nullptr;
    bool command_given = false;
    std::map<std::string, Strings> options;
    Strings operands;
    std::optional<Strings> program; ///< What follows `--`.
    bool is_in_unit = false;        ///< This is the copy that `--unit` started.
    Environment login_variables;    ///< For the account of `--user`.
    std::string security_label;     ///< For the probes to take on.

    bool has(const std::string& option) const { return options.count(option) > 0; }
    std::string value(const std::string& option) const { return has(option) ? options.at(option).back() : ""; }
    Strings values(const std::string& option) const { return has(option) ? options.at(option) : Strings(); }
    /// Throws UsageError unless it is a number within these bounds.
    double number(const std::string& option, double lowest, double highest, double otherwise) const;

    double timeout() const { return number("--timeout", 0.1, 86400, Request().timeout); }
    std::optional<double> time_for_program() const;
    Request request() const;
    std::optional<Requirement> requirement() const;
    Style style(os::Stream stream = os::Stream::Out) const;
};

/// Throws UsageError.
Invocation parse_command_line(Strings arguments);

} // namespace icd
