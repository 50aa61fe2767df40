#include "causes/gpu_support.h"

#include "base/ranges.h"
#include "causes/loss.h"
#include "knowledge/gpu_makers.h"
#include "knowledge/vendors.h"
#include "query/gpus.h"

namespace icd {

std::string release_of(const Facts& facts, const Driver& driver) {
    if (!driver.origin.release.empty() || facts.host.windows)
        return driver.origin.release;
    const auto owner = facts.owners.find(driver.real_path);
    // AMD's own packages count in another way, and come with a file that tells.
    if (owner != facts.owners.end() &&
        (vendor_of(driver).release_file.empty() || !starts_with(owner->second.version, "2.0.0."))) {
        const std::string version = owner->second.version.substr(owner->second.version.find(':') + 1);
        return version.substr(0, version.find_first_not_of("0123456789."));
    }
    return {};
}

bool is_unfit(const Facts& facts, const Driver& driver, const Gpu& gpu) {
    const Generation* generation = generation_of(gpu);
    const bool is_in_table =
        any_of(generations(), [&](const Generation& g) { return g.support_by(vendor_of(driver).id) != nullptr; });
    const std::optional<Loss> loss = loss_in_listing(facts, driver);
    const bool can_serve_more = loss && (cure_by(*loss, "Unhide") || cure_by(*loss, "Reveal"));
    const std::string release = release_of(facts, driver);
    if (!generation || !is_in_table || can_serve_more || (facts.host.windows && release.empty()))
        return false;
    const Support* support = generation->support_by(vendor_of(driver).id);
    return !support || support->is_too_old(release) || support->has_dropped_it(release);
}

const Driver* driver_of_wrong_release(const Facts& facts, const Gpu& gpu) {
    const Generation* generation = generation_of(gpu);
    if (!generation || is_passthrough_module(gpu.module) || !drivers_serving(facts, gpu).empty())
        return nullptr;
    const Driver* wrong = nullptr;
    for (const Driver& driver : facts.drivers) {
        if (!driver.native || !could_serve(driver, gpu) || !generation->support_by(vendor_of(driver).id) ||
            driver.probe.ending == Probe::NotRun)
            continue;
        if (!is_unfit(facts, driver, gpu))
            return nullptr;
        wrong = wrong ? wrong : &driver;
    }
    return wrong;
}

Strings modules_for(const Gpu& gpu) {
    const GpuMaker* maker = find_gpu_maker(gpu.maker);
    const Generation* generation = gpu.compatible.empty() ? generation_of(gpu) : nullptr;
    return generation ? generation->modules : maker ? maker->modules : Strings();
}

std::string generation_phrase(const Gpu& gpu, const Generation& generation) {
    return gpu.gfx_target == 0 || contains(generation.name, "gfx")
               ? std::string(generation.name)
               : format("{} ({})", generation.name, gfx_name(gpu.gfx_target));
}

} // namespace icd
