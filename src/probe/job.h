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
    bool has_cold_caches = false; ///< It gets empty kernel caches where there is room, since a warm one hides faults.
};

/// Starts this program afresh as a child, and waits for what it learns. Throws Failure only if it cannot start.
Probe run_job(const Job& job);

} // namespace icd
