// Lists the commands and options, for the parser, the help, the man page and the completions.
#pragma once

#include "base/text.h"

namespace icd {

// The one description of the command line. The parser, --help, the man page and the completions all come from it.

struct Invocation;

struct CommandDefinition {
    std::string_view name;
    std::string_view operands;
    std::string_view summary;
    std::string_view description;
    int (*run)(const Invocation&);
    bool tests_devices = false; ///< With scan's small kernel.

    bool takes_files() const { return starts_with(operands, "OLD"); }
};

struct OptionDefinition {
    std::string_view name;
    /// Empty for a flag. DIR, FILE and PATH complete as such; `a|b` lists the choices.
    std::string_view value;
    std::string_view commands; ///< Empty for all.
    std::string_view help;
    bool repeats = false;

    /// Left out of --help, and shown by --help-all.
    bool is_rare() const;
    bool applies_to(std::string_view command) const;
    bool takes_a_file() const { return value == "PATH" || value == "FILE"; }
    Strings choices() const { return contains(value, "|") ? split(value, '|') : Strings(); }
    /// "-v, --verbose", "--timeout SECONDS".
    std::string synopsis() const;
    std::string short_name() const {
        return name == "--verbose" ? "-v" : name == "--help" ? "-h" : name == "--output" ? "-o" : "";
    }
};

const std::vector<CommandDefinition>& command_definitions();
const std::vector<OptionDefinition>& option_definitions();
const std::vector<std::pair<int, std::string_view>>& exit_statuses();

} // namespace icd
