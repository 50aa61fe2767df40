#include "causes/gpu_advice.h"

#include "advice/entries.h"
#include "advice/packages.h"
#include "advice/variables.h"
#include "base/ranges.h"
#include "causes/gpu_support.h"
#include "knowledge/distributions.h"
#include "knowledge/generations.h"
#include "knowledge/gpu_makers.h"
#include "query/drivers.h"
#include "query/gpus.h"

namespace icd {
namespace {

std::vector<Advice> branch_advice(const Facts& facts, const Vendor& vendor, std::string_view branch) {
    const std::string otherwise =
        format("Install the {} branch of {}, from {}.", branch, title_of(vendor), vendor.download);
    std::vector<Package> packages = vendor.branch_packages;
    erase_where(packages, [&](const Package& p) { return !p.offers.empty() && p.offers != branch; });
    const Package* found = package_for(packages, facts.host.distribution, facts.host.release);
    if (!found)
        return {{otherwise}};
    const std::string remark = replace_all(std::string(found->remark), "{}", branch);
    const std::string name = replace_all(std::string(found->name), "{}", branch);
    return install_advice(facts, {{.name = name, .remark = remark}}, otherwise, true);
}

/// One kernel module drives all of a maker's cards, so they must agree on a branch.
const Gpu* gpu_of_another_branch(const Facts& facts, const Gpu& gpu, const Support& support) {
    return first_where(facts.hardware.gpus, [&](const Gpu& other) {
        const Generation* generation = generation_of(other);
        const Support* its = generation ? generation->support_by(support.vendor) : nullptr;
        return other.maker == gpu.maker && !is_passthrough_module(other.module) &&
               (!its || its->last_branch != support.last_branch);
    });
}

/// Empty where no release that can still be had serves the GPU.
std::vector<Advice> own_driver_advice(const Facts& facts, const Gpu& gpu, const Support& support,
                                      bool is_wrong_release) {
    const Vendor& vendor = *find_vendor(support.vendor);
    const std::string running = find_out_of_tree_module(gpu.module) ? running_branch(facts) : "";
    const Package* package = package_for(vendor.packages, facts.host.distribution, facts.host.release, running);
    const std::string offered(!package ? "" : package->ends_in_module_version ? running : package->offers);
    const bool has_another_branch =
        !running.empty() && !offered.empty() && running != offered && package->last_branch.empty() &&
        (!package->until.empty() || package->distribution == "debian" || version_less(running, offered));
    if (has_another_branch && !is_wrong_release) {
        const bool is_packaged = any_of(vendor.branch_packages, [&](const Package& p) {
            const bool is_kept =
                any_of(vendor.branch_packages, [&](const Package& other) { return other.offers == running; });
            return package_for({p}, facts.host.distribution, facts.host.release) != nullptr &&
                   (p.offers.empty() ? is_kept : p.offers == running);
        });
        std::vector<Advice> advice{
            {format("The library must match the running kernel module, {}, and this distribution's {} is of {}.{}",
                    gpu.module_version, package->name, offered,
                    is_packaged ? "" : " Take it from the repository or the installer that the module came from.")}};
        if (is_packaged)
            append(advice, branch_advice(facts, vendor, running));
        return advice;
    }
    const bool package_fits = !offered.empty() && !support.is_too_old(offered) && !support.has_dropped_it(offered);
    if (!support.dropped_in.empty() && (is_wrong_release || !package_fits)) {
        if (support.last_branch.empty())
            return {};
        if (const Gpu* other = gpu_of_another_branch(facts, gpu, support))
            return {{format("It needs the {} branch, and only one branch can be installed. Check at {} that this one "
                            "also serves {} before you change; if not, the two cannot both work.",
                            support.last_branch, vendor.download, other->name)}};
        if (!package_fits || package->ends_in_module_version)
            return branch_advice(facts, vendor, support.last_branch);
    }
    if (!support.first.empty() && (is_wrong_release || support.is_too_old(offered)))
        return {
            {format("Install release {} or later of {}, from {}{}.", support.first, title_of(vendor), vendor.download,
                    support.is_too_old(offered) ? format("; this distribution's is {}", offered)
                                                : ", or from your distribution if it has one")}};
    return install_advice(
        facts, vendor,
        format("Install {}{}{}.", title_of(vendor), vendor.download.empty() ? "" : ", from ", vendor.download));
}

std::vector<Advice> advice_for_installed(const Facts& facts, const Vendor& mesa) {
    for (const Driver& driver : facts.drivers)
        if (const Experiment* revealed =
                driver.vendor == &mesa ? find_experiment(driver.experiments, "Reveal") : nullptr;
            revealed && revealed->probe.offers_a_gpu())
            return mapped(revealed->changes, [&](const auto& change) {
                return variable_advice(facts, change.first, change.second,
                                       format("probed with that, {} offers a GPU", mesa.title));
            });
    return {{format("{} is installed, and does not offer it; a newer Mesa may.", mesa.title)}};
}

} // namespace

std::vector<Advice> with_alternative(std::vector<Advice> route, std::vector<Advice> other, const std::string& heading) {
    if (!other.empty())
        other.insert(other.begin(), {heading});
    for (Advice& step : other)
        step.is_alternative = true;
    append(route, other);
    return route;
}

std::string title_of(const Vendor& vendor) {
    return vendor.title.empty() ? format("{}'s OpenCL driver", vendor.gpu_maker) : std::string(vendor.title);
}

std::vector<Advice> mesa_advice(const Facts& facts, const Gpu& gpu) {
    const Generation* generation = generation_of(gpu);
    if (mesa_drivers_for(gpu.module).empty() || (generation && !generation->has_rusticl))
        return {};
    const Vendor& mesa = *first_where(vendors(), [](const Vendor& vendor) { return !vendor.mesa_variable.empty(); });
    if (is_installed(facts, mesa))
        return advice_for_installed(facts, mesa);
    const Package* package = package_for(mesa.packages, facts.host.distribution, facts.host.release);
    const std::string_view first =
        generation && !generation->first_mesa.empty() ? generation->first_mesa : first_mesa_for(gpu.module);
    const std::string works =
        format("{} works with {}, given {}={}", mesa.title, gpu.module, mesa.mesa_variable, mesa_names_for({&gpu}));
    if (package && !package->offers.empty() && version_less(package->offers, first))
        return {{format("{}, from Mesa {} on. This distribution's {} is {}, so take a newer one, such as a backport.",
                        works, first, package->name, package->offers)}};
    std::vector<Advice> advice{{works + ":"}};
    append(advice, install_advice(facts, mesa, "Most distributions package it."));
    return advice;
}

std::vector<Advice> ways_to_serve(const Facts& facts, const Gpu& gpu, const Driver* wrong) {
    const GpuMaker* maker = find_gpu_maker(gpu.maker);
    const Generation* generation = generation_of(gpu);
    const std::vector<Advice> by_mesa = mesa_advice(facts, gpu);
    const bool foreign_module = !modules_for(gpu).empty() && !has(modules_for(gpu), gpu.module);
    const GpuMaker::Preference preference = maker ? maker->preference : GpuMaker::Either;
    std::vector<Support> supports = generation ? generation->drivers : std::vector<Support>();
    if (!generation && maker && !maker->vendor.empty())
        supports = {{maker->vendor}};

    std::vector<Advice> advice;
    for (const Support& support : supports) {
        const bool is_wrong = wrong && wrong->vendor->id == support.vendor;
        if (advice.empty() && (is_wrong || !is_installed(facts, *find_vendor(support.vendor))) &&
            (!foreign_module || by_mesa.empty() || preference == GpuMaker::AlwaysBoth))
            advice = own_driver_advice(facts, gpu, support, is_wrong);
    }
    const bool has_a_command =
        any_of(advice, [](const Advice& step) { return !step.command.empty() || !step.samples.empty(); });
    // One route is recommended. Where either would do, that is Mesa's: it needs only the distribution's own packages.
    const bool has_mesa_command = any_of(by_mesa, [](const Advice& step) { return !step.command.empty(); });
    if (has_mesa_command &&
        (preference == GpuMaker::Either || (preference == GpuMaker::OwnDriver && (foreign_module || !has_a_command))))
        advice = with_alternative(by_mesa, advice);
    else if (has_a_command)
        advice = with_alternative(advice, preference == GpuMaker::OwnDriver && !foreign_module ? std::vector<Advice>()
                                                                                               : by_mesa);
    else
        append(advice, by_mesa);
    if (advice.empty())
        advice = {{generation && !generation->has_rusticl
                       ? "No maintained driver serves it. PoCL runs OpenCL on the processor instead."
                       : "Ask its maker for an OpenCL driver, or try a newer Mesa."}};
    return advice;
}

std::string module_needed(const Gpu& gpu) {
    const Strings modules = modules_for(gpu);
    return modules.empty() || has(modules, gpu.module)
               ? ""
               : format("{}'s own driver needs the {} kernel module, and {}.", gpu.maker, modules.front(),
                        gpu.module.empty() ? "none is bound" : gpu.module + " is bound instead");
}

Advice newer_release_advice(const Facts& facts, const Driver& driver) {
    const Vendor& vendor = vendor_of(driver);
    const std::string release = release_of(facts, driver);
    return {format("Try a newer release of {}{}{}.", vendor.title.empty() ? driver.id : title_of(vendor),
                   release.empty() ? "" : " than " + release,
                   vendor.download.empty() ? "" : format(", from {}", vendor.download))};
}

void add_late_model_lead(const Facts& facts, const Gpu& gpu, const Driver& driver, Finding& finding) {
    const Support listing{.vendor = vendor_of(driver).id, .first = first_listing_of(gpu)};
    const std::string release = release_of(facts, driver);
    if (facts.host.windows || !listing.is_too_old(release))
        return;
    finding.details.emplace_back(format("Release {} may be too old for it: {} first lists this model in {}.", release,
                                        gpu.maker, listing.first));
    finding.remedy.push_back({format("Try release {} or later of {}, from your distribution or {}.", listing.first,
                                     title_of(vendor_of(driver)), vendor_of(driver).download)});
}

std::vector<Advice> other_driver_advice(const Facts& facts, const Loss& loss) {
    if (!loss.driver || loss.gpus.empty())
        return {};
    const Gpu& gpu = *loss.gpus.front();
    for (const DeviceTest& test : facts.tests)
        if (const Driver* other = test.driver ? &facts.drivers[*test.driver] : loss.driver;
            other != loss.driver && test.has_passed() && gpu_of(facts, test.device) == &gpu)
            return {{format("Or leave it to {}, which runs a kernel on this GPU:", other->id)},
                    disable_advice(facts, *loss.driver)};
    const bool has_mesa_as_well = !facts.host.windows && vendor_of(*loss.driver).mesa_variable.empty() &&
                                  !any_of(drivers_serving(facts, gpu),
                                          [](const Driver* other) { return !vendor_of(*other).mesa_variable.empty(); });
    return has_mesa_as_well ? mesa_advice(facts, gpu) : std::vector<Advice>();
}

} // namespace icd
