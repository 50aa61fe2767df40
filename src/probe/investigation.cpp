#include "probe/investigation.h"

#include "base/ranges.h"
#include "causes/cause.h"
#include "probe/file_search.h"
#include "probe/job_maker.h"
#include "probe/recording.h"
#include "probe/trials.h"
#include "query/gpus.h"

#include <utility>

namespace icd {
namespace {

struct Gathered {
    TrialResults trials = {};
    std::optional<Recording> recording = {};
};

/// A loss points into facts that its maker may change, and only this file does.
template <class Part>
Part& changeable(const Part& part) {
    return const_cast<Part&>(part);
}

void note_that_it_passed(const Loss& loss, const Probe& passing) {
    if (loss.test) {
        changeable(*loss.test).passed_on_retry = true;
    } else if (loss.loader) {
        changeable(*loss.loader).probe = passing;
        changeable(*loss.loader).conflict.reset();
    } else {
        Driver& driver = changeable(*loss.driver);
        driver.passing_fault = std::exchange(driver.probe, passing);
        driver.experiments.clear();
    }
}

/// Works on the losses side by side. The facts change only once all are done, since every loss's work reads them.
void gather(const Facts& facts, const Losses& losses, Losses& open, const std::function<Gathered(const Loss&)>& work) {
    std::vector<Gathered> results(losses.size());
    std::vector<std::function<void()>> tasks;
    for (size_t i = 0; i < losses.size(); ++i)
        tasks.emplace_back([&, i] { do_if_possible("test a guess", [&] { results[i] = work(losses[i]); }); });
    run_side_by_side(tasks);
    for (size_t i = 0; i < losses.size(); ++i) {
        const Loss& loss = losses[i];
        if (const std::optional<Probe>& passing = results[i].trials.passing) {
            note_that_it_passed(loss, *passing);
            erase_where(open, [&](const Loss& other) {
                return other == loss ||
                       (other.symptom == Symptom::GpuUnserved && !drivers_serving(facts, *other.gpus.front()).empty());
            });
            continue;
        }
        if (!results[i].trials.experiments.empty())
            append(changeable(loss.experiments()), results[i].trials.experiments);
        if (results[i].recording)
            changeable(loss.failure()).recording = results[i].recording;
    }
}

/// No failed call explains wrong data.
bool is_worth_recording(const Facts& facts, const Loss& loss) {
    return has(probed_symptoms, loss.symptom) && is_felt(facts, loss) && !loss.failure().measurement.has_wrong_data();
}

Gathered record(const Facts& facts, const Loss& loss) {
    const Job job = job_behind(facts, loss);
    const Probe watched = run_and_record(facts, loss, job);
    Gathered gathered{.recording = watched.refusal ? std::nullopt : watched.recording};
    // Watching changes variables, so only a plain run shows that the fault has passed.
    if (cures(loss, watched))
        if (const Probe unchanged = run_job(job); cures(loss, unchanged))
            gathered.trials.passing = unchanged;
    return gathered;
}

Gathered try_cause(const Facts& facts, const Cause& cause, const Loss& loss) {
    const bool has_a_probe = loss.failure().ending != Probe::NotRun;
    const std::vector<Trial> trials = has_a_probe ? cause.trials(facts, loss) : std::vector<Trial>();
    return {trials.empty() ? TrialResults() : test_guesses(facts, loss, trials)};
}

} // namespace

void investigate(Facts& facts, Losses open) {
    Losses recorded;
    for (const Cause& cause : cause_table()) {
        const auto fitting = [&] {
            Losses losses = open;
            erase_where(losses, [&](const Loss& loss) { return !has(cause.explains, loss.symptom); });
            return losses;
        };
        if (cause.reads_a_recording) {
            Losses losses = fitting();
            erase_where(losses,
                        [&](const Loss& loss) { return has(recorded, loss) || !is_worth_recording(facts, loss); });
            append(recorded, losses);
            gather(facts, losses, open, [&](const Loss& loss) { return record(facts, loss); });
        }
        if (cause.files)
            for (const Loss& loss : fitting())
                for (const std::string& file : cause.files(facts, loss))
                    look_up_file(facts, file, loss.driver);
        if (cause.trials)
            gather(facts, fitting(), open, [&](const Loss& loss) { return try_cause(facts, cause, loss); });
        apply_cause(facts, cause, open);
    }
}

} // namespace icd
