#include "advice/packages.h"

#include "advice/commands.h"
#include "advice/cures.h"
#include "advice/system.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/distributions.h"
#include "knowledge/gpu_makers.h"
#include "knowledge/sandboxes.h"
#include "query/files.h"
#include "query/loaders.h"

namespace icd {

std::string running_branch(const Facts& facts) {
    for (const Gpu& gpu : facts.hardware.gpus)
        if (std::string branch = gpu.module_version.substr(0, gpu.module_version.find('.'));
            find_out_of_tree_module(gpu.module) && parse_number(branch))
            return branch;
    return {};
}

std::vector<Advice> install_advice(const Facts& facts, const std::vector<Package>& packages,
                                   const std::string& otherwise, bool brings_a_module) {
    const Distribution* distribution = find_distribution(facts.host.distribution);
    const Package* package = package_for(packages, facts.host.distribution, facts.host.release, running_branch(facts));
    if (distribution && distribution->is_declarative && package &&
        package->name.empty()) // No maker's installer works there.
        return {{format("{}.", package->remark)}};
    if (!distribution || !package || package->name.empty())
        return {{!package || package->remark.empty() ? otherwise : format("{} {}.", otherwise, package->remark)}};
    const Loader* loader = default_loader(facts);
    std::string name(!package->beside_khronos.empty() && loader && loader->traits().kind == LoaderTraits::Khronos
                         ? package->beside_khronos
                         : package->name);
    std::string remark(package->remark);
    if (package->ends_in_module_version && running_branch(facts).empty())
        return {{"installs the branch that suits the card, with its kernel module",
                 root_command(facts, words(package->without_module))}};
    name += package->ends_in_module_version ? running_branch(facts) : "";
    if (auto option = option_advice(
            facts, format("hardware.graphics = {{ enable = true; extraPackages = [ pkgs.{} ]; }};", name)))
        return {*option};
    const Installer* installer = installer_for(facts.host.distribution, facts.host.variant);
    const Variant* variant = find_variant(facts.host.variant);
    if (variant && !installer)
        return {{format("{} {}.", variant->remark, name)}};
    if (variant)
        remark += format("{}{}", remark.empty() ? "" : "; ", variant->remark);
    if (const auto offer = facts.offers.find(name); offer != facts.offers.end() && !offer->second.exists)
        remark += remark.empty() ? "your package sources do not have it now" : ", which your package sources lack now";
    else if (offer != facts.offers.end() && !offer->second.removes.empty())
        remark = format("careful: that would remove {}", listed(offer->second.removes));
    std::vector<Advice> advice{advice_for(facts, InstallPackage{name, false, true, brings_a_module}, remark)};
    // A library that must match the host's kernel module has no place in an image.
    if (installer && !installer->index_updater.empty() && !brings_a_module)
        append(advice, dockerfile_advice(facts, and_then(user_command(facts, words(installer->index_updater)),
                                                         user_command(facts, words(installer->unattended), {name}))));
    return advice;
}

std::vector<Advice> install_advice(const Facts& facts, const Vendor& vendor, const std::string& otherwise) {
    const GpuMaker* maker = find_gpu_maker(vendor.gpu_maker);
    return install_advice(facts, vendor.packages, otherwise, maker && maker->out_of_tree);
}

std::vector<Advice> restore_advice(const Facts& facts, const std::string& file, bool exists) {
    if (file.empty())
        return {};
    const Strings& copies = search_for(facts, file).copies;
    if (const auto owner = facts.owners.find(file);
        owner != facts.owners.end() && (exists || has_separator(file) || copies.empty())) {
        const bool is_installed = !owner->second.version.empty();
        if (const Advice step = advice_for(facts, InstallPackage{owner->second.package, is_installed},
                                           format("{} {}", is_installed ? "restores" : "brings", file));
            !step.command.empty())
            return {step};
    }
    const Sandbox* sandbox = find_sandbox(facts.hardware.sandbox);
    if (sandbox && !sandbox->update.empty())
        return {{format("{} belongs to {}'s runtime; if an update does not bring it, report that to its maintainers",
                        file, sandbox->name),
                 user_command(facts, words(sandbox->update))}};
    if (sandbox && exists)
        return {{format("Restore {}. If the host should supply it, remove the placeholder from the image, and let {} "
                        "pass the real file in.",
                        file, sandbox->name)}};
    if (!exists && !copies.empty())
        return {
            {format("There is a file of that name at {}. If it is the right one, link it to where the driver looks.",
                    copies.front())}};
    if (facts.host.windows)
        return {{format("Reinstall the driver or program that should bring {}.", file)}};
    return {{format("No package is known to hold {}. {}", file,
                    exists ? "Restore it from wherever it came."
                           : "Find out what should supply it, and install or run that.")}};
}

} // namespace icd
