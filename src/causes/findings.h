// Makes the parts that the findings of all causes share.
#pragma once

#include "causes/loss.h"

namespace icd {

/// "nvidia has no device", "NVIDIA H100 cannot run a kernel".
std::string describe(const Loss& loss);
/// A clause: "it was killed by SIGSEGV while listing platforms", "clBuildProgram gave CL_BUILD_PROGRAM_FAILURE (-11)".
std::string how_it_failed(const Loss& loss);
/// That as a sentence, with the start of the build log if there is one.
Details what_was_seen(const Loss& loss);

/// An error if a loader that matters loads the driver now, a warning if something else registers it, else a note.
Severity severity_by_registration(const Facts& facts, const Driver& driver);
/// With the loss's own subject and severity.
Finding finding_for(const Facts& facts, const Loss& loss, Code code, const std::string& summary);
/// The same, for a cause that has been shown. `reason` completes "because ...".
Finding proven_finding(const Facts& facts, const Loss& loss, Code code, const std::string& reason);

/// "Probed again without that setting, it lists 1 device." It claims no higher rung than the trial reached.
Details proof_by(const Loss& loss, const Experiment& cure, const std::string& change);
/// A line for each variable that the experiment changed, with the value that the process has.
Details values_before(const Facts& facts, const Experiment& experiment);
/// Makes the experiment's changes to the variables.
std::vector<Advice> advice_to_repeat(const Facts& facts, const Experiment& experiment);

inline Code code_for_death(const Probe& probe) {
    return probe.ending == Probe::TimedOut ? Code::DriverHangs : Code::DriverCrashes;
}

} // namespace icd
