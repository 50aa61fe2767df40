#include "advice/commands.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "query/loaders.h"

namespace icd {
namespace {

bool takes_sudo(const Facts& facts) {
    return !facts.host.windows && (!facts.process.elevated || facts.process.caller);
}

Strings carried_options(const Facts& facts, const std::string& command, bool loses_variables) {
    const Request& request = facts.request;
    Strings options;
    const auto carry = [&](const char* option, const std::string& value) {
        if (!value.empty())
            append(options, {option, value});
    };
    const Loader* loader = default_loader(facts);
    if (command == "fix" || command == "scan") {
        carry("--root", request.root);
        carry("--app", loses_variables && request.app.empty() && loader && !loader->found_by.is_usual() ? loader->path()
                                                                                                        : request.app);
    }
    if (command == "scan" || command == "verify") {
        carry("--user", request.user);
        carry("--pid", request.process_id);
        carry("--unit", request.unit);
    }
    if (command == "undo") {
        carry("--state-dir", request.state_dir);
        return options;
    }
    carry("--vendors-dir", request.vendors_dir);
    carry("--state-dir", command == "fix" ? request.state_dir : "");
    for (const std::string& directory : request.search)
        carry("--search", directory);
    for (const std::string& root : request.cygwin_roots)
        carry("--cygwin-root", root);
    if (request.search_only)
        options.emplace_back("--search-only");
    return options;
}

} // namespace

Shell shell_of(const Facts& facts) {
    if (const std::string& shell = facts.host.shell; facts.host.windows && !facts.host.cygwin && !facts.host.offline)
        return shell.empty()             ? Shell::Cmd
               : starts_with(shell, "p") ? Shell::PowerShell
               : shell == "fish"         ? Shell::Fish
                                         : Shell::Sh;
    return file_name(facts.process.variable("SHELL").value_or("")) == "fish" ? Shell::Fish : Shell::Sh;
}

ShellCommand user_command(const Facts& facts, Strings words, const Strings& operands) {
    if (any_of(operands, [](const std::string& operand) { return starts_with(operand, "-"); }))
        words.emplace_back("--");
    append(words, operands);
    return {shell_of(facts), {ProgramCall{words}}};
}

ShellCommand root_command(const Facts& facts, Strings words, const Strings& operands) {
    if (takes_sudo(facts) && !facts.host.offline)
        words.insert(words.begin(), "sudo");
    return user_command(facts, words, operands);
}

ShellCommand doctor_command(const Facts& facts, const Strings& arguments, bool needs_root) {
    const Host& host = facts.host;
    const bool sudo = needs_root && takes_sudo(facts);
    Strings words = sudo ? Strings{"sudo", host.program_for_sudo} : Strings{host.program};
    if (host.is_from_a_file())
        words.back() = "icd-doctor";
    append(words, arguments);
    const Strings options = carried_options(facts, arguments.front(), sudo);
    words.insert(std::find(words.begin(), words.end(), "--"), options.begin(), options.end());
    return user_command(facts, words);
}

ShellCommand isolate_command(const Facts& facts, const Strings& drivers) {
    Strings arguments{"isolate"};
    append(arguments, drivers.empty() ? Strings{"--all"} : drivers);
    if (shell_of(facts) == Shell::Fish || shell_of(facts) == Shell::PowerShell)
        append(arguments, {"--shell", shell_of(facts) == Shell::Fish ? "fish" : "powershell"});
    ShellCommand command = doctor_command(facts, arguments);
    ProgramCall& call = command.calls.front();
    call.words.emplace_back("--output");
    if (facts.process.has_writable_home)
        call.words.push_back(join_path(facts.process.home_for_advice(), "opencl-vendors"));
    else
        call.last_word_from = {"mktemp", "-d"};
    command.is_evaluated = true;
    return command;
}

ShellCommand rename_command(const Facts& facts, const std::string& path, const std::string& new_name) {
    if (shell_of(facts) == Shell::Cmd)
        return user_command(facts, {"ren", path, new_name});
    if (shell_of(facts) == Shell::PowerShell)
        return user_command(facts, {"Rename-Item", "-LiteralPath", path, new_name});
    return user_command(facts, {"mv"}, {path, join_path(parent_of(path), new_name)});
}

ShellCommand copy_command(const Facts& facts, const std::string& from, const std::string& to) {
    if (shell_of(facts) == Shell::PowerShell)
        return user_command(facts, {"Copy-Item", "-LiteralPath", from, to});
    return user_command(facts, {shell_of(facts) == Shell::Cmd ? "copy" : "cp"}, {from, to});
}

Strings program_words(const Facts& facts) {
    if (!facts.program || facts.host.is_from_a_file())
        return {"COMMAND"};
    const std::optional<ProgramRun>& run = facts.program->run;
    return run && !run->command.empty() ? run->command : Strings{facts.program->path};
}

} // namespace icd
