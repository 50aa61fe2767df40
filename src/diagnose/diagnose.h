// Turns facts into findings. These functions read nothing but their arguments.
#pragma once

#include "model/comparison.h"
#include "model/fix_outcome.h"
#include "model/sdk.h"
#include "model/snapshot.h"

namespace icd {

/// Throws UsageError for a --disable that names nothing it could act on.
Diagnosis diagnose(const Facts& facts);

/// `min_bandwidth` is in GB/s, and zero for none.
Findings judge_kernels(const Facts& facts, const Verification& verification, double min_bandwidth);
/// Whether verify tested less than it was asked to. Saying why takes facts that have been probed.
bool has_gaps(const Facts& facts, const Verification& verification);
/// Whether a GPU may be there that got no test. Only facts that have been probed can tell.
bool may_have_missed_a_gpu(const Facts& facts, const Verification& verification);
/// `is_of_all_devices` says that no driver was named, so that an untested GPU counts too.
Findings judge_verification(const Facts& facts, const Verification& verification, double min_bandwidth,
                            bool is_of_all_devices);

Findings judge_speeds(const Verification& verification);

/// What remains after `fix --write`, with the reason for each repair that was held back.
Findings judge_fix(const FixOutcome& outcome);

Comparison compare(const Snapshot& before, const Snapshot& after);

Findings judge_sdk(const Facts& facts, const Sdk& sdk);

/// Directs each remedy to the examined service, if there is one. `diagnose` does this for its own findings.
void gather_unit_settings(const Facts& facts, Findings& findings);

} // namespace icd
