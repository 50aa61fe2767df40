// Carries out --user, --pid and --unit.
#pragma once

#include "cli/invocation.h"
#include "model/snapshot.h"

#include <functional>

namespace icd {

bool examines_another(const Invocation& invocation);

/// The first argument of icd-doctor in a transient unit. The AppArmor profile for its probes comes next.
constexpr const char* in_unit_flag = "--in-unit";

/// Runs `take` as the account, process or unit that the options name, if any. Only the snapshot comes back from there.
Snapshot take_as_asked(const Invocation& invocation, const std::function<Snapshot(const Invocation&)>& take);

} // namespace icd
