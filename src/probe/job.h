// Describes one child's work, and runs it.
#pragma once

#include "child/task.h"
#include "model/probe.h"

#include <functional>

namespace icd {

struct Job : ChildTask {
    std::optional<Environment> process_variables; ///< Those of the examined process,
    EnvironmentChanges environment;               ///< and what differs in this job.
    double timeout = 20;
};

using StepListener = std::function<void(const Probe&)>;

/// Starts this program afresh as a child, and waits for what it learns. Throws Failure only if it cannot start.
Probe run_job(const Job& job, const StepListener& on_step = {});

} // namespace icd
