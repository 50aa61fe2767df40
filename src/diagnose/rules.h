// Declares the families of rules that are not about one loss, and so are not in the table of causes.
#pragma once

#include "causes/findings.h"
#include "entries/rules.h"
#include "model/examination.h"

namespace icd {

Verdict judge_loader_variables(const Facts& facts);
Verdict judge_drivers(const Facts& facts);
Verdict judge_gpus(const Facts& facts);
Verdict judge_loaders(const Facts& facts, const EntryVerdict& entries);
Verdict judge_layers(const Facts& facts);
Verdict judge_sycl_selector(const Facts& facts);
Verdict judge_omissions(const Facts& facts, const EntryVerdict& entries);

Verdict judge_confinement(const Facts& facts);
/// It replaces the findings that it explains better.
void judge_on_windows(const Facts& facts, Findings& findings);
/// The last word, where there is no device and none of these findings is an error.
Verdict judge_no_device(const Facts& facts, const Findings& so_far);

/// Adds the later steps of its cure.
void foresee_steps(const Facts& facts, Finding& finding);
/// Records in each finding the working drivers that it keeps the default loader from offering.
void note_drivers_not_offered(const Facts& facts, Findings& findings);

inline Code code_for_layer(const Probe& probe) {
    return probe.died() ? code_for_death(probe) : Code::LayerHidesDevices;
}

} // namespace icd
