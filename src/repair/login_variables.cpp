#include "repair/login_variables.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "os/files.h"
#include "os/impersonation.h"
#include "os/process.h"
#include "os/system.h"
#include "query/variables.h"
#include "repair/edits.h"

namespace icd {
namespace {

constexpr const char* heading = "# Written by icd-doctor fix --all. icd-doctor undo removes it.\n";
constexpr const char* session_file = "environment.d/60-icd-doctor.conf";

/// systemd's user manager reads no XDG_CONFIG_HOME that a profile has set.
std::string settings_folder(const Process& process) {
    return process.elevated ? "/etc" : join_path(process.home(), ".config");
}

Environment variables_in(const std::string& folder) {
    Environment variables;
    for (const std::string& line : words(os::text_if_readable(join_path(folder, session_file), 64 << 10), "\n"))
        if (const size_t equals = line.find('='); equals != std::string::npos && line.front() != '#')
            variables[line.substr(0, equals)] = line.substr(equals + 1);
    return variables;
}

std::string login_shell_of(const Process& process) {
    return process.elevated ? os::login_shell(process.person().id)
                            : process.variable("SHELL").value_or(os::login_shell(process.user.id));
}

/// The file that needs a line to read ours. Empty where the shell reads a folder that we write in.
std::string profile_of(const Process& process) {
    const std::string shell = file_name(login_shell_of(process));
    if (process.elevated) // Debian's zsh does not read /etc/profile.
        return shell == "zsh" && os::status("/etc/zsh/zprofile").exists() ? "/etc/zsh/zprofile" : "";
    if (shell == "fish")
        return {};
    if (shell == "zsh")
        return join_path(process.variable("ZDOTDIR").value_or(process.home()), ".zprofile");
    for (const std::string& name : words(shell == "bash" ? ".bash_profile .bash_login" : "")) // It reads only one.
        if (std::string path = join_path(process.home(), name); os::status(path).exists())
            return path;
    return join_path(process.home(), ".profile");
}

} // namespace

Environment stored_variables(const Process& process) {
    Environment variables = process.elevated ? Environment() : variables_in(settings_folder(process));
    variables.merge(variables_in("/etc"));
    return variables;
}

std::optional<Environment> variables_of_a_login(const Process& process, double seconds) {
    const Account& person = process.person();
    const std::string shell = login_shell_of(process);
    if (person.id == 0 || shell.empty())
        return std::nullopt;
    const Environment start{{"HOME", process.elevated ? person.home : process.home()},
                            {"USER", person.name},
                            {"LOGNAME", person.name},
                            {"SHELL", shell},
                            {"PATH", "/usr/local/bin:/usr/bin:/bin"}};
    const os::Work log_in = [&] {
        const os::Termination end = os::run_captured({{shell, "-l", "-c", "echo; env"}, {}, start}, seconds);
        return end.how == os::Termination::Exited && end.status == 0 ? end.output : "";
    };
    const std::string printed = process.elevated ? os::run_as_user(person.name, {}, log_in) : log_in();
    Environment variables;
    for (const std::string& line : words(printed, "\n"))
        if (const std::string name = line.substr(0, line.find('=')); name != line && has(relevant_variables(), name))
            variables[name] = line.substr(name.size() + 1);
    return printed.empty() ? std::nullopt : std::optional(variables);
}

std::vector<Edit> edits_to_set(const Process& process, const std::string& name, const std::string& value) {
    const std::string folder = settings_folder(process);
    Environment variables = variables_in(folder);
    variables[name] = value;
    std::vector<Edit> edits;
    const auto write = [&](const std::string& path, const std::string& text) {
        for (const Edit& edit : edits_to_write(path, text, "sets " + name))
            if (!any_of(edits,
                        [&](const Edit& earlier) { return earlier.path() == edit.path(); })) // Two may need one folder.
                edits.push_back(edit);
    };
    const auto lines = [&](std::string_view pattern) {
        return heading +
               join(mapped(variables, [&](const auto& item) { return format(pattern, item.first, item.second); }), "");
    };
    write(join_path(folder, session_file), lines("{}={}\n"));
    write(join_path(folder, process.elevated ? "profile.d/icd-doctor.sh" : "icd-doctor/variables.sh"),
          lines("export {}={}\n"));
    if (os::status(join_path(folder, "fish")).exists() || file_name(login_shell_of(process)) == "fish")
        write(join_path(folder, "fish/conf.d/icd-doctor.fish"), lines("set -gx {} {}\n"));
    if (profile_of(process).empty())
        return edits;
    const std::string line =
        format("[ ! -r {0} ] || . {0} # icd-doctor\n",
               process.elevated ? "/etc/profile.d/icd-doctor.sh" : "~/.config/icd-doctor/variables.sh");

    const std::string profile = os::read_file(profile_of(process), 1 << 20).value_or("");
    if (!contains(profile, line))
        write(profile_of(process), profile + (profile.empty() || ends_with(profile, "\n") ? "" : "\n") + line);
    return edits;
}

} // namespace icd
