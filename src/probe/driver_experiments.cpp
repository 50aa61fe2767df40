#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/generations.h"
#include "knowledge/vendors.h"
#include "os/scratch.h"
#include "probe/cygwin_loading.h"
#include "probe/experiments.h"
#include "probe/job_maker.h"
#include "query/cygwin.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/gpus.h"
#include "query/variables.h"

namespace icd {
namespace {

void plan_unhiding(const Facts& facts, Driver& driver) {
    EnvironmentChanges all;
    for (const std::string& name : driver.vendor->hiding_variables)
        if (facts.process.variable(name)) {
            all[name] = std::nullopt;
            driver.experiments.push_back({Experiment::Unhide, {{name, std::nullopt}}, {}});
        }
    if (all.size() > 1)
        driver.experiments.push_back({Experiment::Unhide, all, {}});
}

void plan_revealing(const Facts& facts, Driver& driver, const std::vector<const Gpu*>& gpus, bool nothing_works) {
    const std::string mesa_names = mesa_names_for(gpus);
    const auto plan = [&](const Environment& settings) {
        const EnvironmentChanges changes(settings.begin(), settings.end());
        if (changed(facts.process.environment, changes) != facts.process.environment)
            driver.experiments.push_back({Experiment::Reveal, changes, {}});
    };
    const Vendor& vendor = *driver.vendor;
    if (!gpus.empty() || facts.hardware.wsl || nothing_works)
        plan(vendor.revealing_settings);
    const std::string chooser(vendor.mesa_variable);
    if (!chooser.empty() && !mesa_names.empty())
        plan({{chooser, trim(format("{},{}", facts.process.variable(chooser).value_or(""), mesa_names), ",")}});
    if (!chooser.empty() && nothing_works && facts.hardware.gpus.empty()) // It is no cure for a GPU.
        plan({{chooser, std::string(vendor.software_device)}});
}

/// ROCm turns down a GPU that it does not know, and may abort for all the others too.
void plan_for_unknown_gpus(const Facts& facts, Driver& driver, const std::vector<const Gpu*>& gpus) {
    constexpr size_t most_tried = 4;
    const std::string chooser(driver.vendor->device_variable);
    const std::string disguise(driver.vendor->disguise_variable);
    for (size_t i = 0; i < std::min(gpus.size(), most_tried); ++i) {
        Strings others;
        for (const Gpu* other : gpus)
            if (other->kfd_index && other->gfx_target != gpus[i]->gfx_target)
                others.push_back(std::to_string(*other->kfd_index));
        if (!others.empty() && !disguise.empty() && !driver.probe.works() && !facts.process.variable(chooser))
            driver.experiments.push_back({Experiment::LeaveOut, {{chooser, join(others, ",")}}, {}});
    }
    const bool all_alike = !gpus.empty() && !any_of(gpus, [&](const Gpu* gpu) {
        return generation_of(*gpu) != generation_of(*gpus.front());
    });
    const Generation* generation = all_alike && !driver.probe.works() ? generation_of(*gpus.front()) : nullptr;
    if (generation && !disguise.empty() && !generation->passes_for.empty() && gpus.front()->kfd_index)
        driver.experiments.push_back({Experiment::Disguise, {{disguise, std::string(generation->passes_for)}}, {}});
}

void plan_for(const Facts& facts, Driver& driver) {
    const auto plan = [&](Experiment::Purpose purpose, bool condition) {
        if (condition)
            driver.experiments.push_back({purpose, {}, {}});
    };
    const bool works = driver.probe.works();
    const auto& cache = driver.cache;
    plan(Experiment::ByRealPath,
         !works && !facts.host.windows && parent_of(driver.real_path) != driver.names.real_directory);
    plan(Experiment::InCppProgram, works && !driver.needs.own_cpp_runtime.empty() && !facts.cpp_runtime.empty());
    plan(Experiment::AsCygwin, works && cygwin_loader(facts) && !driver.library.needs_cygwin &&
                                   (driver.standing == Driver::Regular || driver.requested));
    plan(Experiment::FreshCache, !works && cache && driver.probe.ending != Probe::LoadFailed &&
                                     (driver.probe.ending != Probe::TimedOut || cache->obstacle != KernelCache::None));
    plan(Experiment::BuildInCache, works && cache && cache->is_suspect());
    const ProgramRun* run = facts.program && facts.program->run ? &*facts.program->run : nullptr;
    const bool failed_a_build = run && any_of(run->failures, [&](const OpenClFailure& f) {
                                    return f.is_build && driver_at(facts, f.driver) == &driver;
                                });
    plan(Experiment::Build,
         works && (failed_a_build || (!driver.needs.missing_companions.empty() && registration_of(facts, driver))));
    plan(Experiment::Alone, !works && !facts.process.libraries.empty() && driver.needs.missing.empty() &&
                                (driver.probe.ending != Probe::Finished || !unserved_gpus(facts, driver).empty() ||
                                 vendor_of(driver).kind == Vendor::Cpu || !driver.vendor));
    if (const Environment& settings = vendor_of(driver).feature_settings;
        works && run && !settings.empty() && (run->kernels.empty() || failed_a_build))
        driver.experiments.push_back({Experiment::Features, {settings.begin(), settings.end()}, {}});
    plan(Experiment::AsCaller,
         works && !driver.access.distrust && facts.process.caller &&
             ((cache && !cache->callers_obstacle.empty()) || any_of(facts.hardware.gpus, [&](const Gpu& gpu) {
                  return could_serve(driver, gpu) &&
                         any_of(gpu.nodes, [](const DeviceNode& n) { return n.caller_shut_out; });
              })));
    // A symbol from the wrong copy of a library shows in no table of versions.
    for (const char* name : {"LD_LIBRARY_PATH", "LD_PRELOAD"})
        if ((driver.probe.ending == Probe::Crashed || driver.probe.ending == Probe::LoadFailed) &&
            driver.needs.missing.empty() && facts.process.variable(name))
            driver.experiments.push_back({Experiment::PlainLinking, {{name, std::nullopt}}, {}});
    if (!driver.vendor || (driver.probe.ending != Probe::Finished && driver.probe.ending != Probe::Crashed))
        return;
    const std::vector<const Gpu*> gpus = unserved_gpus(facts, driver);
    const bool nothing_works =
        !any_of(facts.drivers, [](const Driver& d) { return d.probe.works() && d.standing == Driver::Regular; });
    if ((!works || !gpus.empty()) && !(is_scheduled(facts.process) && works))
        plan_unhiding(facts, driver);
    if (!works || !gpus.empty())
        plan_revealing(facts, driver, gpus, nothing_works);
    plan_for_unknown_gpus(facts, driver, gpus);
}

Probe carry_out(const Facts& facts, const JobMaker& jobs, const Driver& driver, const Experiment& experiment) {
    Job job = jobs.job_for({&driver});
    for (const auto& [name, value] : experiment.changes)
        job.environment[name] = value;
    switch (experiment.purpose) {
    case Experiment::FreshCache:
        return os::can_make_scratch() ? run_with_cold_caches(job) : Probe();
    case Experiment::BuildInCache:
        job.kernels = KernelTask{0, true};
        // Else a kernel from an earlier run would spare it the linker.
        for (const auto& [name, value] : vendor_of(driver).vital_cache.value_or(VitalCache()).to_bypass_it)
            job.environment[name] = value;
        break;
    case Experiment::Build:
        job.kernels = KernelTask{.build_only = true};
        return run_with_cold_caches(job);
    case Experiment::Alone:
        job.preloads.clear();
        break;
    case Experiment::Features:
        job.all_properties = true;
        break;
    case Experiment::InCppProgram:
        job.preloads.push_back(facts.cpp_runtime);
        break;
    case Experiment::AsCaller:
        job = jobs.as_caller(job);
        job.kernels = driver.cache ? std::optional(KernelTask{0, true}) : std::nullopt;
        break;
    case Experiment::AsCygwin:
        job = jobs.job_as_cygwin(name_opened_by_cygwin(facts, driver));
        break;
    case Experiment::ByRealPath:
        job.drivers = {driver.real_path};
        break;
    default:
        break;
    }
    return run_job(job);
}

/// A driver that finds its parts beside itself fails through a link from elsewhere.
void adopt_real_path(Driver& driver) {
    const Experiment* by_real_path = driver.experiment(Experiment::ByRealPath);
    if (!by_real_path || !by_real_path->probe.works())
        return;
    driver.names.broken_link = driver.path();
    driver.library.path = driver.names.lasting_name = driver.real_path;
    driver.probe = by_real_path->probe;
    driver.needs.missing.clear();
}

} // namespace

void experiment_with_drivers(Facts& facts) {
    const JobMaker jobs(facts);
    std::vector<std::function<void()>> tasks;
    for (Driver& driver : facts.drivers) {
        if (driver.probe.ending != Probe::NotRun)
            plan_for(facts, driver);
        for (Experiment& experiment : driver.experiments)
            tasks.emplace_back([&] { experiment.probe = carry_out(facts, jobs, driver, experiment); });
    }
    run_side_by_side(tasks);
    for (Driver& driver : facts.drivers) {
        erase_where(driver.experiments, [](const Experiment& e) { return e.probe.refusal.has_value(); });
        adopt_real_path(driver);
    }
}

} // namespace icd
