#pragma once

#include "model/facts.h"
#include "model/repair.h"
#include "model/sdk.h"
#include "model/verification.h"

namespace icd {

/// From facts to findings and repairs, worst first. It reads nothing but its argument.
/// Throws UsageError for a --disable that names nothing it could act on.
Diagnosis diagnose(const Facts& facts);

/// `min_bandwidth` is in GB/s, and zero for none.
Findings judge_kernels(const Facts& facts, const Verification& verification, double min_bandwidth);

Findings judge_sdk(const Facts& facts, const Sdk& sdk);

} // namespace icd
