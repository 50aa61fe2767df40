// Declares the rules for the user's own program, under `trace` and `--app`.
#pragma once

#include "model/verdict.h"

namespace icd {

Verdict judge_program_loader(const Facts& facts);
Verdict judge_program_run(const Facts& facts, const Findings& so_far);
/// Of the machine's findings, keeps those that bear on a traced program. Call it before `judge_program_run`.
void keep_what_the_program_met(const Facts& facts, Findings& findings);
/// A run that computed and ended well has no error, and a fault of its own outranks the devices that it lacks.
void weigh_by_outcome(const Facts& facts, Findings& findings);

} // namespace icd
