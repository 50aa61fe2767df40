// Rules for which driver, and which release of it, serves a GPU.

#include "causes/gpu_support.h"
#include "advice/entries.h"
#include "base/ranges.h"
#include "causes/gpu_advice.h"
#include "diagnose/gpu_links.h"
#include "diagnose/rules.h"
#include "knowledge/generations.h"
#include "knowledge/sandboxes.h"
#include "knowledge/vendors.h"
#include "query/loaders.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

/// Empty if the right one is bound.
std::string module_needed(const Gpu& gpu) {
    const Strings modules = modules_for(gpu);
    return modules.empty() || has(modules, gpu.module)
               ? ""
               : format("{}'s own driver needs the {} kernel module, and {}.", gpu.maker, modules.front(),
                        gpu.module.empty() ? "none is bound" : gpu.module + " is bound instead");
}

Finding describe_wrong_release(const Facts& facts, const Gpu& gpu, const Generation& generation, const Driver& driver) {
    const Support& support = *generation.support_by(driver.vendor->id);
    const std::string release = release_of(facts, driver);
    const std::string title = title_of(*driver.vendor);
    const bool too_old = support.is_too_old(release);
    const bool has_successor = generation.drivers.size() > 1;
    Finding finding{
        has_successor ? Code::GpuNoDriver : Code::GpuUnsupported,
        error_if(!any_device_offered(facts) || (!has_successor && !driver.probe.works())),
        driver,
        format(too_old ? "{} {} is older than {}" : "{} {} has dropped {}", title, release, gpu.name),
        {format("This GPU is {}. {}", generation_phrase(gpu, generation),
                too_old                       ? format("It is first listed in release {}.", support.first)
                : support.last_branch.empty() ? format("Releases from {} on do not serve it.", support.dropped_in)
                                              : format("The last branch that serves it is {}.", support.last_branch)),
         std::string(generation.remark),
         driver.probe.died()
             ? format("The driver {}, and takes every OpenCL program with it.", describe_death(driver.probe))
             : ""}};
    if (!facts.host.windows)
        finding.details.emplace_back(module_needed(gpu));
    if (const Experiment* without = helpful(driver, Experiment::LeaveOut))
        finding.remedy = {leave_out_advice(facts, *without)};
    append(finding.remedy,
           facts.host.windows
               ? std::vector<Advice>{{format("Install a driver for this GPU from {}.", driver.vendor->download)}}
               : ways_to_serve(facts, gpu, &driver));
    if (const Experiment* disguised = helpful(driver, Experiment::Disguise))
        finding.remedy.push_back(disguise_advice(facts, *disguised));
    if (driver.probe.died() && !helpful(driver, Experiment::LeaveOut))
        finding.remedy.push_back(disable_advice(facts, driver));
    return finding;
}

} // namespace

Finding describe_no_driver(const Facts& facts, const Group& group) {
    const Gpu& gpu = group.gpu();
    Finding finding{Code::GpuNoDriver, error_if(!any_device_offered(facts)), gpu,
                    format("no OpenCL driver is installed for {}", group.name())};
    if (facts.host.windows) {
        const std::string_view site = group.maker ? group.maker->windows_download : "";
        finding.remedy = {{format("Install the display driver from {}. Windows' basic one has no OpenCL.",
                                  site.empty() ? "its maker" : site)}};
        return finding;
    }
    std::vector<const Driver*> installed = group.dedicated;
    append(installed, group.general);
    if (!installed.empty())
        finding.summary = format("no installed OpenCL driver offers {}", group.name());
    for (const Driver* driver : installed) {
        finding.details.push_back(
            evidence(format("{}: {}", driver->id,
                            driver->probe.works() ? "it lists only other devices" : how_it_declined(driver->probe))));
        if (driver->probe.recording)
            append(finding.details, own_words(driver->probe.recording->output, format("{} printed:", driver->id)));
    }
    if (const Generation* generation = generation_of(gpu))
        finding.details.emplace_back(trim(format("This GPU is {}{}. {}", generation_phrase(gpu, *generation),
                                                 generation->drivers.empty() && gpu.compatible.empty()
                                                     ? format(", which {}'s OpenCL runtime does not serve", gpu.maker)
                                                     : "",
                                                 generation->remark)));
    finding.details.emplace_back(module_needed(gpu));
    if (const Sandbox* sandbox = find_sandbox(facts.hardware.sandbox); sandbox && group.out_of_tree())
        finding.remedy = {{format("Inside {}, the host supplies the library:", sandbox->name),
                           {},
                           {std::string(sandbox->with_toolkit)}},
                          {"Elsewhere:"}};
    append(finding.remedy, ways_to_serve(facts, gpu, group.dedicated.empty() ? nullptr : group.dedicated.front()));
    return finding;
}

Verdict judge_releases(const Facts& facts) {
    Verdict verdict;
    for (const Gpu& gpu : facts.hardware.gpus)
        if (const Driver* driver = is_stopped(gpu) ? nullptr : driver_of_wrong_release(facts, gpu)) {
            verdict.add(describe_wrong_release(facts, gpu, *generation_of(gpu), *driver));
            if (!driver->probe.works())
                verdict.explained.insert(driver);
        }
    return verdict;
}

} // namespace icd
