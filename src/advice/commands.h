// Makes the commands that remedies give, for the examined machine's shell and rights.
#pragma once

#include "base/shell.h"
#include "model/facts.h"

namespace icd {

Shell shell_of(const Facts& facts);

/// `words` are ours. `operands` come from the facts, and are kept from being taken for options.
ShellCommand user_command(const Facts& facts, Strings words, const Strings& operands = {});
/// The same under sudo, unless the user is root already.
ShellCommand root_command(const Facts& facts, Strings words, const Strings& operands = {});

/// icd-doctor with these arguments, and with the options that this run needs to see the same machine.
ShellCommand doctor_command(const Facts& facts, const Strings& arguments, bool needs_root = false);
/// Gathers these drivers, or all that work, in a directory of the user's own, and selects it where the shell can.
ShellCommand isolate_command(const Facts& facts, const Strings& drivers = {});

/// What starts the examined program, or a word that stands for it.
Strings program_words(const Facts& facts);

ShellCommand rename_command(const Facts& facts, const std::string& path, const std::string& new_name);
ShellCommand copy_command(const Facts& facts, const std::string& from, const std::string& to);

} // namespace icd
