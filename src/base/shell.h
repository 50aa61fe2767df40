// Holds a command as words, and spells it for a shell. No command is made by joining strings.
#pragma once

#include "base/host_types.h"

namespace icd {

enum class Shell { Sh, Fish, Cmd, PowerShell };

/// One program with its arguments.
struct ProgramCall {
    Strings words;
    Environment variables = {};  ///< Set for this program alone.
    Strings last_word_from = {}; ///< Another program, whose output is one more argument.
    std::string output_file = {};
    bool reads_a_pipe = false; ///< From the call before it. Otherwise it runs once that one has succeeded.
};

/// One line to type: it changes the shell's own variables, or runs programs.
struct ShellCommand {
    Shell shell = Shell::Sh;
    std::vector<ProgramCall> calls = {};
    EnvironmentChanges assignments = {};
    bool is_evaluated = false; ///< The shell runs what the calls print.

    bool empty() const { return calls.empty() && assignments.empty(); }
};

ShellCommand and_then(ShellCommand first, const ShellCommand& second);
ShellCommand piped(ShellCommand first, const ShellCommand& second);

/// Whether the shell has a safe spelling for each of its words and names.
bool can_be_spelled(const ShellCommand& command);
/// The line to type. For one that cannot be spelled, it is a comment that says so.
std::string spelled(const ShellCommand& command);

/// One word that the shell reads back unchanged, for a line that is only part of a command. Plain words stay as they
/// are, and what is not printable is spelled with the shell's own escapes.
std::string shell_word(std::string_view word, Shell shell);

} // namespace icd
