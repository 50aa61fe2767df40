// Brings what was recorded of a failing driver into the finding about it.
#pragma once

#include "model/facts.h"
#include "model/finding.h"

namespace icd {

enum class Lead {
    None,
    Possible, ///< Its remedy now comes first.
    Firm,     ///< Its remedy has replaced the finding's last resorts.
};

/// Adds at most three lines: the likeliest failures, the driver's own words, where it died, and the kernel's log.
/// The rest becomes further evidence. Without a recording, it adds what the driver printed.
Lead add_evidence(const Facts& facts, const Probe& probe, Finding& finding);

/// Every line of it, for -v and JSON.
Strings everything_in(const Recording& recording);
/// Whether something other than a shortage is known to be broken or refused.
bool has_firm_lead(const Facts& facts, const Recording& recording);
/// The libraries that its vendor's row names and that are missing or damaged. Where this probe was watched, only those
/// that it was seen to miss.
Strings missing_parts(const Driver& driver, const Probe& probe);

} // namespace icd
