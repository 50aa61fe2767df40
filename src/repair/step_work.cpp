#include "repair/step_work.h"

#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/distributions.h"
#include "knowledge/gpu_makers.h"
#include "os/files.h"
#include "os/interrupts.h"
#include "os/system.h"
#include "probe/packages.h"
#include "repair/actions.h"
#include "repair/apply_repairs.h"
#include "repair/edits.h"
#include "repair/journal.h"
#include "repair/login_variables.h"

namespace icd {
namespace {

const StepWork for_root_only{.obstacle = "that takes root, so run this with sudo"};

StepWork plan_step(const Facts& facts, const SetVariable& step, bool /*is_unattended*/) {
    return {edits_to_set(facts.process, step.name, step.value.value_or(""))};
}

StepWork plan_step(const Facts& /*facts*/, const JoinGroup& step, bool /*is_unattended*/) {
    if (!os::elevated())
        return for_root_only;
    return {{}, {{"usermod", "-aG", step.group, "--", step.user}}, Action{Action::JoinGroup, step.group, step.user}};
}

StepWork plan_step(const Facts& /*facts*/, const LoadModule& step, bool /*is_unattended*/) {
    if (!os::elevated())
        return for_root_only;
    StepWork work{edits_to_write(format("/etc/modules-load.d/icd-doctor-{}.conf", step.name), step.name + "\n",
                                 "loads it at boot"),
                  {{"modprobe", "--", step.name}},
                  Action{Action::LoadModule, step.name}};
    const GpuMaker* maker =
        first_where(gpu_makers(), [&](const GpuMaker& m) { return m.out_of_tree && m.helper_module == step.name; });
    if (maker && maker->out_of_tree &&
        os::status(std::string(maker->out_of_tree->node_maker)).exists()) { // udev makes no node for such a module.
        const OutOfTreeModule& module = *maker->out_of_tree;
        work.commands.push_back(words(module.node_command));
        append(work.edits,
               edits_to_write(format("/etc/udev/rules.d/71-icd-doctor-{}.rules", step.name),
                              format("ACTION==\"add\", SUBSYSTEM==\"module\", KERNEL==\"{}\", RUN+=\"{}/{}\"\n",
                                     step.name, parent_of(module.node_maker), module.node_command),
                              "makes its nodes at boot"));
    }
    return work;
}

StepWork plan_step(const Facts& facts, const InstallPackage& step, bool is_unattended) {
    const Installer* installer = installer_for(facts.host.distribution, facts.host.variant);
    if (!os::elevated() || !installer)
        return for_root_only;
    const PackageOffer offer = offer_of(facts, step.name).value_or(PackageOffer{true});
    if (!offer.exists)
        return {.obstacle = "the package sources that are set up lack it"};
    if (is_unattended && !offer.removes.empty())
        return {.obstacle = format("that would remove {}, which --yes never does", listed(offer.removes))};
    if (is_unattended && (step.brings_a_module || offer.brings_a_module))
        return {.obstacle = "it belongs to a kernel driver, which --yes never installs"};
    Strings command = words(is_unattended ? installer->unattended : installer->command);
    if (command.empty())
        return {.obstacle = "this package manager is run only where you can see its questions"};
    command.push_back(step.name);
    StepWork work{
        {}, {command}, Action{Action::InstallPackage, step.name, format("{} {}", installer->remover, step.name)}};
    if (!installer->index_updater.empty() && !has_package_lists())
        work.commands.insert(work.commands.begin(), words(installer->index_updater));
    return work;
}

StepWork plan_step(const Facts& /*facts*/, const ConfigureUnit& step, bool /*is_unattended*/) {
    if (step.is_users_unit == os::elevated())
        return step.is_users_unit ? StepWork{.obstacle = "it is a user's unit, so run this as that user"}
                                  : for_root_only;
    const std::string folder =
        step.is_users_unit ? join_path(os::current_account().home, ".config/systemd/user") : "/etc/systemd/system";
    // The last drop-in wins, and this name comes after the override.conf of `systemctl edit`.
    const std::string path = format("{}/{}.d/zz-icd-doctor.conf", folder, step.unit);
    const std::string scope = step.is_users_unit ? "--user" : "--system";
    return {edits_to_write(path,
                           os::read_file(path, 64 << 10).value_or("[Service]\n") + join(step.settings, "\n") + "\n",
                           "configures " + step.unit),
            {{"systemctl", scope, "daemon-reload"}},
            Action{Action::ReloadUnits, scope}};
}

/// It is the file that `flatpak override` writes. Editing it ourselves lets undo restore the rest of it.
StepWork plan_step(const Facts& /*facts*/, const AllowInFlatpak& step, bool /*is_unattended*/) {
    const std::string data =
        value_of(os::environment(), "XDG_DATA_HOME").value_or(join_path(os::current_account().home, ".local/share"));
    const std::string path = join_path(os::elevated() ? "/var/lib" : data, "flatpak/overrides/" + step.app);
    const std::string device = step.option == "--device=dri" ? "dri" : "all";
    std::string text = "\n" + replace_all(os::read_file(path, 64 << 10).value_or(""), format("!{};", device), "");
    text += contains(text, "\n[Context]\n") ? "" : format("{}[Context]\n", ends_with(text, "\n") ? "" : "\n");
    text = contains(text, "\ndevices=")
               ? replace_all(text, "\ndevices=", format("\ndevices={};", device))
               : replace_all(text, "\n[Context]\n", format("\n[Context]\ndevices={};\n", device));
    return {edits_to_write(path, text.substr(1), "gives it the GPU")};
}

template <class Other>
StepWork plan_step(const Facts& /*facts*/, const Other& /*step*/, bool /*is_unattended*/) {
    return {.obstacle = "only you can do that"};
}

} // namespace

StepWork work_for(const Facts& facts, const Cure& cure, bool is_unattended) try {
    return std::visit([&](const auto& step) { return plan_step(facts, step, is_unattended); }, cure);
} catch (const Failure& failure) {
    return {.obstacle = failure.what()};
}

void carry_out(const StepWork& work, const Request& request, const std::string& run,
               const std::function<std::string()>& harm_done) {
    const os::InterruptsDeferred deferred;
    Journal journal(request.state_dir);
    journal.lock(patience_for(request), [] {});
    journal.recover();
    journal.begin(work.edits, run, work.action);
    try {
        for (const Strings& command : work.commands)
            run_system_program(command);
        if (const std::string harm = harm_done(); !harm.empty())
            throw Failure(
                trim(format("{}, so it was reversed. {}", harm, work.action ? describe_reversal(*work.action) : "")));
        journal.commit();
    } catch (...) {
        journal.abandon();
        throw;
    }
}

} // namespace icd
