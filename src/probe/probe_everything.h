// Probes every driver and loader that discovery found.
#pragma once

#include "model/facts.h"

namespace icd {

/// Probes every driver and loader side by side, then runs a kernel on each device unless the request is quick.
/// Each loss that this shows is investigated.
void probe_everything(Facts& facts, bool all_properties = false);

/// Asks each working driver again, for the properties that a scan does without. One that dies of that keeps the few.
void add_all_properties(Facts& facts);

/// Records only what may not be run, for a command that runs its own jobs.
void note_restraints(Facts& facts);

} // namespace icd
