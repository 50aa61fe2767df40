// Rules for a GPU's kernel module, and for what that module tells of the machine.

#include "advice/commands.h"
#include "advice/cures.h"
#include "advice/system.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/gpu_advice.h"
#include "causes/gpu_group.h"
#include "causes/gpu_support.h"
#include "causes/loss.h"
#include "knowledge/distributions.h"
#include "knowledge/generations.h"
#include "knowledge/gpu_makers.h"
#include "knowledge/sandboxes.h"
#include "query/loaders.h"

namespace icd {
namespace {

std::string version_in_name(const Driver& driver) {
    const std::string file = file_name(driver.real_path);
    return contains(file, ".so.") ? file.substr(file.find(".so.") + 4) : "";
}

/// NVIDIA's open module drives just the GPUs that its current branch still serves.
bool needs_closed_module(const Gpu& gpu) {
    const Generation* generation = generation_of(gpu);
    return generation &&
           any_of(generation->drivers, [](const Support& support) { return !support.dropped_in.empty(); });
}

Advice module_building_advice(const Facts& facts) {
    const Distribution* distribution = find_distribution(facts.host.distribution);
    const std::string& installed = facts.host.module_builder;
    if (!facts.host.variant.empty())
        return {"On an image-based system the module comes with the image. Update it, or change to one with this "
                "maker's driver."};
    if (!installed.empty())
        return {"builds it, once this kernel's headers are installed",
                root_command(facts, words(installed == "dkms" ? "dkms autoinstall" : "akmods --force"))};
    if (distribution && !distribution->module_builder.empty())
        return {"gets it for this kernel", root_command(facts, words(distribution->module_builder))};
    return {"Install the driver's kernel module for this kernel, in the way that its library was installed."};
}

std::optional<Advice> module_option(const Facts& facts, const Group& group) {
    const std::optional<OutOfTreeModule>& module = group.maker->out_of_tree;
    return module ? option_advice(facts, format("services.xserver.videoDrivers = [ \"{}\" ]; hardware.{}.open = {};",
                                                module->name, module->name, !needs_closed_module(group.gpu())))
                  : std::nullopt;
}

void describe_unbound(const Facts& facts, const Group& group, const Strings& modules, Finding& finding) {
    const Generation* generation = generation_of(group.gpu());
    const bool is_out_of_tree = group.maker->out_of_tree.has_value();
    finding.summary = format("no kernel module drives {}", group.name());
    if (group.gpu().has_idle_module) {
        finding.details = {format("The {} module is loaded, and has turned this card down.", modules.front())};
        finding.remedy = {
            {"says why",
             piped(root_command(facts, {"dmesg"}),
                   user_command(facts, {"grep", is_out_of_tree ? std::string(group.maker->out_of_tree->log_prefix)
                                                               : modules.front()}))}};
    } else if (group.gpu().lacks_module_file) {
        finding.details = {format("It needs {}, which is not installed for the running kernel, {}.",
                                  listed(modules, "or"), facts.host.kernel)};
        finding.remedy = {is_out_of_tree
                              ? module_building_advice(facts)
                              : Advice{"Install the package with this kernel's extra modules, or a newer kernel."}};
    } else if (is_out_of_tree && facts.hardware.secure_boot) {
        finding.details = {
            format("It needs {}. Secure Boot is on, and refuses a module that is not signed with an enrolled key.",
                   modules.front())};
        finding.remedy = {
            advice_for(facts, LoadModule{modules.front()}, "\"Key was rejected by service\" confirms it"),
            {"Then enrol the module's key with mokutil --import, or install your distribution's signed module."}};
    } else {
        finding.details = {format("It needs {}. A blacklist in /etc/modprobe.d, nomodeset, missing firmware or too old "
                                  "a kernel may keep that from binding.",
                                  listed(modules, "or"))};
        finding.remedy = {advice_for(facts, LoadModule{modules.front()}, "if it fails, dmesg says why")};
    }
    if (generation && is_out_of_tree)
        finding.details.emplace_back(std::string(generation->remark));
    if (const auto option = group.gpu().has_idle_module ? std::nullopt : module_option(facts, group))
        finding.remedy = {*option};
    // A module that knows none of the cards does not stay loaded.
    if (!group.dedicated.empty())
        add_late_model_lead(facts, group.gpu(), *group.dedicated.front(), finding);
}

Advice change_of_module(const Facts& facts, const Group& group, const std::string& wanted) {
    const Gpu& gpu = group.gpu();
    if (const auto option = module_option(facts, group))
        return *option;
    if (group.maker->out_of_tree)
        return {format("Install the {0} kernel module. Only once `modinfo {0}` finds it{2}, blacklist {1} in "
                       "/etc/modprobe.d and reboot.",
                       wanted, gpu.module,
                       facts.hardware.secure_boot ? " and, since Secure Boot is on, the key that signed it is enrolled"
                                                  : "")};
    if (has(group.maker->modules, gpu.module) && group.maker->modules.size() > 1 && gpu.compatible.empty())
        return {format("Take {}.force_probe off the kernel's command line, so that {} drives it, and reboot.",
                       gpu.module, wanted)};
    return {format("Use a kernel in which {} drives it. Keep {} until then: the display depends on it.", wanted,
                   gpu.module)};
}

std::optional<Finding> explain_gpu_module(const Facts& facts, const Loss& loss) {
    const Group group = group_of(facts, loss);
    const Gpu& gpu = group.gpu();
    const Strings modules = modules_for(gpu);
    // Without the kernel's own module no driver can serve it, whichever is installed.
    const bool lacks_any = gpu.module.empty() && group.maker && !group.maker->out_of_tree && !modules.empty() &&
                           !mesa_drivers_for(modules.front()).empty();
    if (facts.host.windows || !group.maker || modules.empty() || (group.dedicated.empty() && !lacks_any))
        return std::nullopt;
    Finding finding{Code::KernelModule, error_if(!group.dedicated.empty() || !any_device_offered(facts)), gpu, ""};
    const std::string library_version = group.dedicated.empty() ? "" : version_in_name(*group.dedicated.front());
    if (gpu.module.empty()) {
        describe_unbound(facts, group, modules, finding);
    } else if (!has(modules, gpu.module)) {
        finding.summary = format("{} drives {}, and its OpenCL driver needs the {} module", gpu.module, group.name(),
                                 listed(modules, "or"));
        finding.remedy = {change_of_module(facts, group, modules.front())};
        if (!gpu.compatible.empty()) // On a board, another kernel is far more work than another driver.
            append(finding.remedy, mesa_advice(facts, gpu));
    } else if (group.out_of_tree() && contains(library_version, ".") && !gpu.module_version.empty() &&
               library_version != gpu.module_version) {
        finding.summary = format("the {} library is {}, but the loaded kernel module is {}", gpu.maker, library_version,
                                 gpu.module_version);
        finding.details = {evidence(group.dedicated.front()->real_path),
                           "They must be the same. An upgrade leaves the old module running."};
        finding.remedy = {advice_for(facts, RestartMachine{}, "if they still differ, reinstall the driver")};
        const Sandbox* sandbox = find_sandbox(facts.hardware.sandbox);
        if (sandbox && sandbox->brings_the_library)
            return with_roots_exception(loss, {finding.code,
                                               finding.severity,
                                               gpu,
                                               finding.summary,
                                               finding.details,
                                               {update_advice(facts, *sandbox, gpu)}});
        if (sandbox)
            finding.remedy.push_back(
                {format("Inside {}, the library must be the host's: remove {}'s driver from the image.",
                        facts.hardware.sandbox, gpu.maker)});
    } else if (!gpu.helper_module_loaded) {
        finding.summary = format("the kernel module {} is not loaded", group.maker->helper_module);
        finding.details = {
            format("OpenCL needs it to use {}. Graphics do not, and only root's programs load it by themselves.",
                   group.name())};
        finding.remedy = {
            advice_for(facts, LoadModule{std::string(group.maker->helper_module)}, "until the next boot")};
    } else {
        return std::nullopt;
    }
    if (!facts.hardware.sandbox.empty())
        finding.details.emplace_back("Kernel modules belong to the host, so mend this there.");
    return with_roots_exception(loss, finding);
}

/// What the kernel or the firmware withholds from a driver that is otherwise in order.
std::optional<Finding> explain_gpu_platform(const Facts& facts, const Loss& loss) {
    const Group group = group_of(facts, loss);
    const Gpu& gpu = group.gpu();
    if (group.dedicated.empty())
        return std::nullopt;
    const Severity severity = error_if(!group.dedicated.front()->probe.works());
    // On i915 only these releases refuse; the others warn.
    const std::string release = release_of(facts, *group.dedicated.front());
    if (gpu.has_small_bar &&
        (gpu.module == "xe" || (!version_less(release, "25.18") && version_less(release, "25.27"))))
        return Finding{Code::ResizableBarOff,
                       severity,
                       gpu,
                       format("{} needs Resizable BAR, which is off", group.name()),
                       {format("The processor sees only 256 MiB of the card's memory, and {} turns such a card down.",
                               group.dedicated.front()->id)},
                       {{"In the firmware's set-up, turn on Above 4G Decoding and Resizable BAR, and turn CSM off."}}};
    if (gpu.missing_from_kfd)
        return Finding{Code::KernelModule,
                       severity,
                       gpu,
                       format("KFD, the compute side of {}, does not list {}", gpu.module, group.name()),
                       {format("{} finds its GPUs only there. The kernel may be too old for this one, or its slot may "
                               "lack PCIe atomics.",
                               group.dedicated.front()->id)},
                       {{"Look for \"kfd\" in the kernel's log, which says why. Mesa's Rusticl does without KFD."}}};
    return std::nullopt;
}

} // namespace

Cause gpu_module_cause() {
    return {{Symptom::GpuUnserved, Symptom::OnlyForRoot}, explain_gpu_module};
}

Cause gpu_platform_cause() {
    return {{Symptom::GpuUnserved}, explain_gpu_platform};
}

} // namespace icd
