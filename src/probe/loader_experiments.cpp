#include "probe/loader_experiments.h"
#include "base/ranges.h"
#include "knowledge/loader_rules.h"
#include "os/scratch.h"
#include "probe/driver_sets.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/loaders.h"

namespace icd {
namespace {

bool follows_variables(const Loader& loader) {
    return loader.sources != loader.own_sources;
}

void try_without_variables(const Facts& facts, const JobMaker& jobs, Loader& loader) {
    Loader plain = loader;
    plain.sources = loader.own_sources;
    const auto hidden = [&](const Driver* driver) {
        return driver->probe.works() && !lists_all_of(loader.probe, driver->probe);
    };
    const std::vector<const Driver*> own = loaded_from(facts, loader, loader.own_sources);
    const bool foretold =
        meets_fatal_entry(facts, plain) || any_of(own, [](const Driver* d) { return d->probe.died(); });
    if (!follows_variables(loader) || !any_of(own, hidden) || foretold ||
        distrust_of_sources(facts, loader.own_sources))
        return;
    Job job = jobs.job_for(loader, facts.sources[loader.own_sources.front()].real_path);
    if (facts.request.vendors_dir.empty())
        job.environment["OCL_ICD_VENDORS"] = std::nullopt;
    loader.without_variables = run_job(job);
}

void try_each_layer(const Facts& facts, const JobMaker& jobs, Loader& loader) {
    const os::ScratchDirectory no_layers;
    const auto run_with = [&](const std::optional<std::string>& layer) {
        Job job = jobs.job_for(loader);
        job.environment["OPENCL_LAYER_PATH"] = no_layers.path();
        job.environment["OPENCL_LAYERS"] = layer;
        return run_job(job);
    };
    std::vector<const Entry*> layers;
    for (const size_t index : loader.layer_sources)
        for (const Entry& entry : facts.sources[index].entries)
            if (entry.naming == Entry::Read && entry.literal.is_binary())
                layers.push_back(&entry);
    if (layers.empty())
        return;
    const Probe bare = run_with(std::nullopt);
    const auto is_worse = [&](const Probe& probe) {
        return probe.died() || probe.device_count() < bare.device_count();
    };
    for (const Entry* entry : !bare.died() && is_worse(loader.probe) ? layers : std::vector<const Entry*>())
        if (const Probe probe = run_with(entry->literal.path); is_worse(probe))
            loader.layer_failures.push_back({entry->path, entry->literal.path, probe});
}

void find_conflict(const Facts& facts, Loader& loader, const std::vector<const Driver*>& drivers) {
    Probe last_failure;
    const auto fails = [&](const std::vector<const Driver*>& set) {
        const Probe probe = try_together(facts, loader, set);
        const bool failed = loader.probe.died() ? probe.died() : !lists_all_of(probe, set);
        last_failure = failed ? probe : last_failure;
        return failed;
    };
    if (drivers.empty() || !fails(drivers))
        return;
    const auto culprits = smallest_subset(drivers, fails);
    if (culprits.size() > 1 || last_failure.died())
        loader.conflict = {mapped(culprits, [&](const Driver* driver) { return index_of(facts, *driver); }),
                           last_failure};
}

void explain_loader(const Facts& facts, const JobMaker& jobs, Loader& loader) {
    try_without_variables(facts, jobs, loader);
    std::vector<const Driver*> drivers = loaded_from(facts, loader, loader.sources);
    if (meets_fatal_entry(facts, loader) || any_of(drivers, [](const Driver* driver) { return driver->probe.died(); }))
        return;
    erase_where(drivers, [&](const Driver* d) {
        const bool turned_down = why_rejected(loader.traits(), d->probe) && !loader.probe.died();
        return d->probe.ending != Probe::Finished || turned_down || !d->names.broken_link.empty();
    });
    if (loader.probe.ending == Probe::LoadFailed || lists_all_of(loader.probe, drivers))
        return;
    // The fault may have passed, and the loader's deadline now allows for the time that each driver takes.
    if (const Probe again = run_job(jobs.job_for(loader)); lists_all_of(again, drivers))
        loader.probe = again;
    if (lists_all_of(loader.probe, drivers) || !os::can_make_scratch())
        return;
    try_each_layer(facts, jobs, loader);
    if (loader.layer_failures.empty())
        find_conflict(facts, loader, drivers);
}

} // namespace

void experiment_with_loaders(Facts& facts) {
    const JobMaker jobs(facts);
    std::vector<std::function<void()>> tasks;
    for (Loader& loader : facts.loaders)
        if (loader.probe.ending != Probe::NotRun)
            tasks.emplace_back(
                [&] { do_if_possible("find why a loader fails", [&] { explain_loader(facts, jobs, loader); }); });
    run_side_by_side(tasks);
}

} // namespace icd
