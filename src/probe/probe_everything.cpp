#include "probe/probe_everything.h"

#include "base/ranges.h"
#include "discover/gpu_details.h"
#include "knowledge/loader_rules.h"
#include "probe/job_maker.h"
#include "probe/packages.h"

#include "base/parallel.h"
#include "base/paths.h"
#include "causes/loss.h"
#include "causes/other_settings.h"
#include "os/process.h"
#include "probe/device_tests.h"
#include "probe/investigation.h"
#include "probe/loader_experiments.h"
#include "probe/service.h"
#include "probe/trials.h"
#include "query/loaders.h"

#include <utility>

namespace icd {
namespace {

/// Where an entry is known to hang a loader, the probe only confirms it, and need not take the whole deadline.
constexpr double seconds_to_confirm_a_hang = 3;

bool would_stall(const Facts& facts, const Loader& loader) {
    return any_of(loader.sources, [&](size_t index) {
        const EntrySource& source = facts.sources[index];
        return any_of(source.entries, [&](const Entry& entry) {
            return reaction_to(loader.library, source, entry) == Reaction::Stalls && entry.file.size > 256 << 20;
        });
    });
}

void probe_the_unprobed(Facts& facts, bool all_properties) {
    note_restraints(facts);
    const JobMaker jobs(facts);
    std::vector<std::function<void()>> tasks;
    for (Loader& loader : facts.loaders) {
        Job job = jobs.job_for(loader);
        if (meets_fatal_entry(facts, loader))
            job.timeout = std::min(job.timeout, seconds_to_confirm_a_hang);
        if (!loader.probe.restraint && loader.probe.ending == Probe::NotRun)
            tasks.emplace_back([&loader, job] { loader.probe = run_job(job); });
    }
    for (Driver& driver : facts.drivers) {
        Job job = jobs.job_for({&driver});
        job.all_properties = all_properties;
        if (!driver.probe.restraint && driver.probe.ending == Probe::NotRun)
            tasks.emplace_back([&driver, job] { driver.probe = run_job(job); });
    }
    run_side_by_side(tasks);
}

/// Where Cygwin's loader cannot be asked, its bridge can.
void probe_bridges(Facts& facts) {
    for (const Loader& loader : facts.loaders)
        for (const size_t index : loader.probe.restraint ? loader.sources : std::vector<size_t>())
            for (Entry& entry : facts.sources[index].entries)
                if (entry.bridge && entry.naming == Entry::Read && entry.literal.kind == Library::Bridge &&
                    !entry.distrust)
                    entry.bridge->probe = run_job(JobMaker(facts).job_as_cygwin(entry.literal.path));
}

/// What the guard stopped is untrusted, as if that had been foreseen. Returns whether there was any.
bool distrust_the_stopped(Facts& facts) {
    bool found = false;
    const auto distrust = [&](Probe& probe, std::optional<Distrust>& reason) {
        if (!probe.refusal)
            return;
        reason = std::exchange(probe, {}).refusal;
        found = true;
    };
    for (Driver& driver : facts.drivers)
        distrust(driver.probe, driver.access.distrust);
    for (Loader& loader : facts.loaders)
        distrust(loader.probe, loader.distrust);
    return found;
}

/// A driver that finds its parts beside itself fails through a link from elsewhere. It is then known by its real path.
void probe_by_real_paths(Facts& facts) {
    for (Driver& driver : facts.drivers) {
        if (facts.host.windows || driver.probe.ending == Probe::NotRun || driver.probe.works() ||
            parent_of(driver.real_path) == driver.names.real_directory)
            continue;
        Job job = JobMaker(facts).job_for({&driver});
        job.drivers = {driver.real_path};
        const Probe probe = run_job(job);
        if (!probe.works())
            continue;
        driver.names.broken_link = driver.path();
        driver.library.path = driver.names.lasting_name = driver.real_path;
        driver.probe = probe;
        driver.needs.missing.clear();
    }
}

void try_in_other_settings(Facts& facts) {
    std::vector<std::pair<Driver*, Trial>> trials;
    for (Driver& driver : facts.drivers)
        for (const Trial& trial : trials_in_other_settings(facts, driver))
            trials.emplace_back(&driver, trial);
    Experiments results(trials.size());
    parallel_for(trials.size(), os::most_children(), [&](size_t i) {
        const auto& [driver, trial] = trials[i];
        results[i] = run_trial(facts, JobMaker(facts).job_for({driver}), driver, trial);
    });
    for (size_t i = 0; i < trials.size(); ++i)
        if (!results[i].probe.refusal)
            trials[i].first->experiments.push_back(results[i]);
}

} // namespace

void note_restraints(Facts& facts) {
    const JobMaker jobs(facts);
    for (Driver& driver : facts.drivers)
        driver.probe.restraint = jobs.restraint_on(driver);
    for (Loader& loader : facts.loaders) {
        loader.probe.restraint = jobs.restraint_on(loader);
        if (!loader.probe.restraint && would_stall(facts, loader))
            loader.probe.restraint = Restraint::HugeEntry;
    }
}

void probe_everything(Facts& facts, bool all_properties) {
    probe_the_unprobed(facts, all_properties);
    if (distrust_the_stopped(facts))
        probe_the_unprobed(facts, all_properties);
    probe_bridges(facts);
    probe_by_real_paths(facts);
    investigate(facts, losses_in(facts));
    try_in_other_settings(facts);
    experiment_with_loaders(facts);
    Losses in_loaders = losses_in(facts);
    erase_where(in_loaders, [](const Loss& loss) { return !loss.loader; });
    investigate(facts, in_loaders);
    if (!facts.request.quick)
        test_devices_in_service(facts);
    ask_about_dead_entries(facts);
    for (const std::string& node :
         facts.host.offline || facts.host.windows ? Strings() : self_made_nodes(Disk(facts.request.hardware_root)))
        if (!has(facts.hardware.nodes_before_probes, node))
            add_once(facts.hardware.nodes_made_by_probes, node);
    add_own_service(facts);
    facts.probed = true;
}

void add_all_properties(Facts& facts) {
    const JobMaker jobs(facts);
    std::vector<std::function<void()>> tasks;
    for (Driver& driver : facts.drivers)
        if (driver.probe.works())
            tasks.emplace_back([&] {
                Job job = jobs.job_for({&driver});
                job.all_properties = true;
                if (const Probe fuller = run_job(job);
                    lists_all_of(fuller, driver.probe) && fuller.device_count() == driver.probe.device_count())
                    driver.probe.platforms = fuller.platforms;
            });
    run_side_by_side(tasks);
}

} // namespace icd
