// Describes one cause of a loss: the trials that would show it, and its finding. Each cause is one file in this
// folder, and one row in table.cpp.
#pragma once

#include "causes/loss.h"

namespace icd {

struct Cause {
    std::vector<Symptom> explains;
    /// Nothing if this is not the cause. It may say "because" only of what a trial or a measurement has shown.
    std::optional<Finding> (*explain)(const Facts&, const Loss&);
    /// Run before `explain` is asked. `cure_by` finds the one that helped.
    std::vector<Trial> (*trials)(const Facts&, const Loss&) = nullptr;
    /// Paths and libraries' names to look up first, for `Facts::owners` and `Facts::searches`.
    Strings (*files)(const Facts&, const Loss&) = nullptr;
    /// The failing probe is first run again and watched, for `Loss::recording`.
    bool reads_a_recording = false;
};

/// In the order in which they are asked.
const std::vector<Cause>& cause_table();

/// The symptoms that one probe shows, and that another with a change could cure.
inline const std::vector<Symptom> probed_symptoms{Symptom::WontLoad,  Symptom::Dies,          Symptom::NoDevice,
                                                  Symptom::MissesGpu, Symptom::FailsTogether, Symptom::CannotCompute};

/// Gives each open loss to the cause, and takes off the list those that it explains. Returns their findings.
Findings apply_cause(const Facts& facts, const Cause& cause, Losses& open);
/// Gives each loss to the first cause that explains it.
Findings explain_losses(const Facts& facts, Losses losses);

} // namespace icd
