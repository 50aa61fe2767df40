// Declares what `fix --all` shares with plain `fix`.
#pragma once

#include "cli/invocation.h"
#include "model/fix_outcome.h"

namespace icd {

/// Makes the repairs of entries. Throws Failure with advice where it may not.
FixOutcome repair_entries(const Examination& first, const std::string& run = {});

/// Adds a line with that command, where it has steps to make.
void point_to_fix_all(Page& page, const Examination& examination);

int run_fix_all(const Invocation& invocation);

} // namespace icd
