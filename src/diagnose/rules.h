// Declares the families of rules. Each is given what it needs from those before it.
#pragma once

#include "entries/rules.h"
#include "model/examination.h"

#include <set>

namespace icd {

Verdict judge_adapter_states(const Facts& facts);
Verdict judge_loader_variables(const Facts& facts);
Verdict judge_releases(const Facts& facts);
Verdict judge_driver_settings(const Facts& facts, const DriverSet& explained);
Verdict judge_ignored_layers(const Facts& facts);
Verdict judge_recordings(const Facts& facts, const DriverSet& explained);
Verdict judge_driver_health(const Facts& facts, const DriverSet& explained);
Verdict judge_gpus(const Facts& facts, const DriverSet& explained);
Verdict judge_loaders(const Facts& facts, const EntryVerdict& entries);
Verdict judge_sycl_selector(const Facts& facts);
Verdict judge_idle_drivers(const Facts& facts, const DriverSet& explained);
Verdict judge_omissions(const Facts& facts, const EntryVerdict& entries);
Verdict judge_device_policy(const Facts& facts);
Verdict judge_confinement(const Facts& facts, const Findings& so_far);

/// Under --pid, a shell's variables and groups are not the ones to change.
void direct_remedy_to_service(const Facts& facts, Finding& finding);

/// The last word, where there is no device and none of these findings says why.
Verdict judge_no_device(const Facts& facts, const Findings& so_far);

/// The experiment of this purpose that gained a device. Null if none did.
const Experiment* helpful(const Driver& driver, Experiment::Purpose purpose);
Advice leave_out_advice(const Facts& facts, const Experiment& experiment);
Advice disguise_advice(const Facts& facts, const Experiment& experiment);

/// Windows has not started it, for another reason than a restart or a lack of drivers.
bool is_stopped(const Gpu& gpu);

inline Code code_for_death(const Probe& probe) {
    return probe.ending == Probe::TimedOut ? Code::DriverHangs : Code::DriverCrashes;
}
inline Code code_for_layer(const Probe& probe) {
    return probe.died() ? code_for_death(probe) : Code::LayerHidesDevices;
}

} // namespace icd
