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

namespace icd {

std::vector<Advice> install_advice(const Facts& facts, const std::vector<Package>& packages,
                                   const std::string& otherwise) {
    const Distribution* distribution = find_distribution(facts.host.distribution);
    const Package* package = package_for(packages, facts.host.distribution, facts.host.release);
    if (!distribution || !package || package->name.empty())
        return {{!package || package->remark.empty() ? otherwise : format("{} {}.", otherwise, package->remark)}};
    std::string name(package->name);
    std::string remark(package->remark);
    if (package->ends_in_module_version) {
        const Gpu* gpu = first_where(facts.hardware.gpus, [](const Gpu& g) {
            return find_out_of_tree_module(g.module) && parse_number(split(g.module_version, '.').front());
        });
        if (!gpu)
            return {{"installs the branch that suits the card, with its kernel module",
                     root_command(facts, words(package->without_module))}};
        name += split(gpu->module_version, '.').front();
    }
    if (const auto option = option_advice(facts, format("hardware.graphics.extraPackages = [ pkgs.{} ];", name)))
        return {*option};
    if (const auto offer = facts.offers.find(name); offer != facts.offers.end() && !offer->second.exists)
        remark += remark.empty() ? "your package sources do not have it now" : ", which your package sources lack now";
    else if (offer != facts.offers.end() && !offer->second.removes.empty())
        remark = format("careful: that would remove {}", listed(offer->second.removes));
    std::vector<Advice> advice{advice_for(facts, InstallPackage{name}, remark)};
    if (!distribution->unattended_installer.empty())
        append(advice, dockerfile_advice(
                           facts, and_then(user_command(facts, words(distribution->index_updater)),
                                           user_command(facts, words(distribution->unattended_installer), {name}))));
    return advice;
}

std::vector<Advice> install_advice(const Facts& facts, const Vendor& vendor, const std::string& otherwise) {
    std::vector<Advice> advice = install_advice(facts, vendor.packages, otherwise);
    // Its library must match the host's kernel module, so it has no place in an image.
    if (const GpuMaker* maker = find_gpu_maker(vendor.gpu_maker); maker && maker->out_of_tree)
        advice.resize(1);
    return advice;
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
