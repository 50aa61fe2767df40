#include "probe/trials.h"

#include "base/ranges.h"
#include "os/scratch.h"
#include "probe/cygwin_loading.h"
#include "probe/job_maker.h"

namespace icd {
namespace {

/// The smallest part of the trial's changes and raised limits that still helps.
Trial narrowed(const Trial& trial, const std::function<bool(const Trial&)>& helps) {
    using Item = std::variant<std::string, Resource>;
    std::vector<Item> items(trial.raised.begin(), trial.raised.end());
    append(items, mapped(trial.changes, [](const auto& change) { return Item(change.first); }));
    const auto with_only = [&](const std::vector<Item>& kept) {
        Trial part = trial;
        part.changes.clear();
        part.raised.clear();
        for (const Item& item : kept) {
            if (const auto* name = std::get_if<std::string>(&item))
                part.changes[*name] = trial.changes.at(*name);
            else
                part.raised.push_back(std::get<Resource>(item));
        }
        return part;
    };
    return with_only(smallest_subset(items, [&](const std::vector<Item>& kept) { return helps(with_only(kept)); }));
}

/// Whether each further run has the change. Two in a row have it, for the fault that comes every other time.
/// Halving tries so many changes that luck would favour one, so it must pass more.
std::vector<bool> confirming_runs(const Loss& loss, const Trial& trial) {
    if (!trial.is_narrowed)
        return {true, true};
    if (loss.failure().ending == Probe::TimedOut) // Each run without the change takes a whole deadline.
        return {true, true, false};
    return {true, true, false, false, true, false, true};
}

} // namespace

Job job_behind(const Facts& facts, const Loss& loss) {
    constexpr double shortest_deadline = 4;
    const JobMaker jobs(facts);
    Job job = loss.test     ? jobs.job_for(*loss.test)
              : loss.loader ? jobs.job_for(*loss.loader)
                            : jobs.job_for({loss.driver});
    const Probe& failure = loss.failure();
    job.all_properties = failure.died() && failure.step.kind == Step::AnsweringProperty;
    if (failure.ending == Probe::TimedOut)
        job.timeout =
            std::min(job.timeout, shortest_deadline + 2 * std::max(failure.seconds - failure.death.deadline, 0.0));
    // Where verify got no further than a build, its long kernels would add nothing.
    if (const Step::Kind step = loss.test ? loss.test->failed_step().kind : Step::Starting;
        job.kernels && !job.kernels->tiny)
        job.kernels->build_only = step == Step::CreatingContext || step == Step::Building;
    return job;
}

Experiment run_trial(const Facts& facts, Job job, const Driver* driver, const Trial& trial) {
    const JobMaker jobs(facts);
    if (trial.as_cygwin)
        job = jobs.job_as_cygwin(name_opened_by_cygwin(facts, *driver));
    if (trial.as_caller)
        job = jobs.as_caller(job);
    for (const auto& [name, value] : trial.changes)
        job.environment[name] = value;
    Limits limits = facts.process.limits;
    for (const Resource resource : trial.raised)
        limit_on(resource, limits) =
            facts.process.elevated ? std::nullopt : limit_on(resource, facts.process.hard_limits);
    job.limits = limits;
    job.tells_limits = !trial.raised.empty();
    job.has_cold_caches = job.has_cold_caches || trial.in_fresh_cache;
    job.all_properties = job.all_properties || trial.asks_all_properties;
    if (trial.without_program_libraries)
        job.preloads.clear();
    if (trial.without_label)
        job.security_label.clear();
    append(job.preloads, trial.preloads);
    if (trial.runs_a_kernel)
        job.kernels = tiny_task;
    const bool is_possible = !trial.in_fresh_cache || os::has_room_for_scratch();
    return {trial.purpose, trial.changes, is_possible ? run_job(job) : Probe(), trial.raised};
}

TrialResults test_guesses(const Facts& facts, const Loss& loss, const std::vector<Trial>& trials) {
    const Job job = job_behind(facts, loss);
    const auto run = [&](const Trial& trial) { return run_trial(facts, job, loss.driver, trial); };
    const auto helps = [&](const Trial& trial) { return cures(loss, run(trial).probe); };
    TrialResults results;
    const auto loss_recurs = [&] {
        if (const Probe unchanged = run({}).probe; cures(loss, unchanged))
            results.passing = unchanged;
        return !results.passing;
    };
    Strings proven;
    for (Trial trial : trials) {
        if (has(proven, trial.purpose))
            continue;
        Experiment experiment = run(trial);
        if (!cures(loss, experiment.probe)) {
            if (trial.is_narrowed) // They may be any of the user's variables, and say nothing of the fault.
                experiment.changes.clear();
            if (!experiment.probe.refusal)
                results.experiments.push_back(experiment);
            continue;
        }
        if (!loss_recurs())
            break;
        if (trial.is_narrowed && trial.changes.size() + trial.raised.size() > 1)
            trial = narrowed(trial, helps);
        const auto is_as_foretold = [&](bool with_change) {
            return with_change ? cures(loss, (experiment = run(trial)).probe) : loss_recurs();
        };
        const std::vector<bool> runs = confirming_runs(loss, trial);
        if (std::all_of(runs.begin(), runs.end(), is_as_foretold)) {
            results.experiments.push_back(experiment);
            proven.push_back(trial.purpose);
        } else if (results.passing || !loss_recurs() || !loss_recurs()) {
            break;
        }
    }
    return results;
}

} // namespace icd
