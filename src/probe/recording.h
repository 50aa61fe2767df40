// Runs a failing probe again under the tracer and the watcher, and makes a recording of what they saw.
#pragma once

#include "causes/loss.h"
#include "probe/job.h"

namespace icd {

/// `job` is the one that failed. The probe that comes back has the recording.
Probe run_and_record(const Facts& facts, const Loss& loss, Job job);

} // namespace icd
