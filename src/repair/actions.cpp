#include "repair/actions.h"

#include "base/errors.h"
#include "base/ranges.h"
#include "os/files.h"
#include "os/process.h"
#include "os/system.h"

namespace icd {
namespace {

bool is_in_group(const std::string& user, const std::string& group) {
    const std::optional<Account> person = os::find_person(user);
    const std::optional<Account> account = person ? os::find_account(person->id) : std::nullopt;
    return !account || has(mapped(account->groups, os::group_name), group); // For a system account, gpasswd will tell.
}

} // namespace

void run_system_program(Strings words) {
    const std::string name = words.front();
    words.front() = os::find_program(name, os::system_program_path);
    if (words.front().empty())
        throw Failure(format("{} is not installed", name));
    // The user's variables must not steer a program that runs as root, but a package manager needs its proxy.
    Environment variables{{"PATH", os::system_program_path}, {"DEBIAN_FRONTEND", "noninteractive"}};
    for (const auto& [variable, value] : os::environment())
        if (ends_with(lower(variable), "_proxy") ||
            has(icd::words("TERM LANG HOME XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS"), variable))
            variables[variable] = value;
    const os::Termination end = os::run_attached({words, {}, variables}, {true});
    os::throw_if_interrupted();
    if (end.status != 0)
        throw Failure(
            format("{} ended with {}", name, end.reason.empty() ? format("status {}", end.status) : end.reason));
}

void reverse_action(const Action& action) {
    if (action.kind == Action::JoinGroup && is_in_group(action.detail, action.subject))
        run_system_program({"gpasswd", "--delete", action.detail, "--", action.subject});
    if (action.kind == Action::ReloadUnits)
        run_system_program({"systemctl", action.subject == "--user" ? "--user" : "--system", "daemon-reload"});
}

std::string describe_reversal(const Action& action) {
    switch (action.kind) {
    case Action::JoinGroup:
        return format("{} leaves the group {}, from the next login on.", action.detail, action.subject);
    case Action::InstallPackage:
        return format("{} was installed, and stays. To remove it:\n{}", action.subject, action.detail);
    case Action::LoadModule:
        return format("{} stays loaded until the next boot.", action.subject);
    case Action::ReloadUnits:
        return "The service keeps its present settings until it is restarted.";
    }
    return {};
}

} // namespace icd
