// Runs trials: a probe again, with something changed.
#pragma once

#include "causes/loss.h"
#include "probe/job.h"

namespace icd {

/// The job whose probe shows the loss. Where that hung, its deadline is only as long as it needs to get as far.
Job job_behind(const Facts& facts, const Loss& loss);

/// `driver` is the one that the job loads, if it loads only one. The probe is NotRun where the trial cannot be made.
Experiment run_trial(const Facts& facts, Job job, const Driver* driver, const Trial& trial);

struct TrialResults {
    Experiments experiments;
    std::optional<Probe> passing; ///< The unchanged probe, if it passed this time. No trial then proves anything.
};

/// Runs the trials. One that cures the loss is kept only if the loss comes back without it and goes again with it.
TrialResults test_guesses(const Facts& facts, const Loss& loss, const std::vector<Trial>& trials);

} // namespace icd
