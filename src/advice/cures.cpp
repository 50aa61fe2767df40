#include "advice/cures.h"

#include "advice/commands.h"
#include "knowledge/distributions.h"
#include "knowledge/limits.h"

namespace icd {
namespace {

ShellCommand command_for(const Facts& facts, const SetVariable& step) {
    return {shell_of(facts), {}, {{step.name, step.value}}};
}

ShellCommand command_for(const Facts& facts, const RaiseLimit& step) {
    const std::string_view ulimit = names_of(step.resource).ulimit;
    const std::optional<uint64_t> hard = limit_on(step.resource, facts.process.hard_limits);
    ShellCommand command = user_command(facts, words(ulimit));
    ProgramCall& call = command.calls.front();
    if (hard && hard != limit_on(step.resource, facts.process.limits)) // Shells differ in the unit of -f.
        call.last_word_from = words(format("{} -H", ulimit));
    else
        call.words.emplace_back(step.resource == Resource::OpenFiles ? "65536" : "unlimited");
    return command;
}

ShellCommand command_for(const Facts& facts, const JoinGroup& step) {
    return root_command(facts, {"usermod", "-aG", step.group}, {step.user});
}

ShellCommand command_for(const Facts& facts, const LoadModule& step) {
    return root_command(facts, {"modprobe"}, {step.name});
}

ShellCommand command_for(const Facts& facts, const InstallPackage& step) {
    const Distribution* distribution = find_distribution(facts.host.distribution);
    const Installer* installer = installer_for(facts.host.distribution, facts.host.variant);
    if (!distribution || !installer || (step.is_reinstall && !facts.host.variant.empty()))
        return {};
    const Strings program = words(step.is_reinstall ? distribution->manager.reinstaller : installer->command);

    return program.empty() ? ShellCommand() : root_command(facts, program, {step.name});
}

ShellCommand command_for(const Facts& facts, const RestartMachine& /*step*/) {
    return root_command(facts, {"reboot"});
}

ShellCommand command_for(const Facts& facts, const ConfigureUnit& step) {
    if (step.unit.empty())
        return {};
    return step.is_users_unit ? user_command(facts, {"systemctl", "--user", "edit"}, {step.unit})
                              : root_command(facts, {"systemctl", "edit"}, {step.unit});
}

ShellCommand command_for(const Facts& facts, const AllowInFlatpak& step) {
    return user_command(facts, {"flatpak", "override", "--user", step.option}, {step.app});
}

} // namespace

Advice advice_for(const Facts& facts, const Cure& cure, const std::string& text) {
    return {text, std::visit([&](const auto& step) { return command_for(facts, step); }, cure), {}, cure};
}

} // namespace icd
