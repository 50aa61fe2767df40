// Declares the rules for the user's own program, under `trace` and `--app`.
#pragma once

#include "model/verdict.h"

namespace icd {

Verdict judge_program_loader(const Facts& facts);
Verdict judge_program_run(const Facts& facts, const Findings& so_far);
/// Where a traced program's own entries are gone, the machine's were examined, and most say nothing about it.
void keep_what_the_program_met(const Facts& facts, Findings& findings);

} // namespace icd
