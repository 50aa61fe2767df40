// Finds the setting under which a driver offers just one of its devices.
#pragma once

#include "model/facts.h"

namespace icd {

/// Proved by a probe. Throws UsageError if there is no such device or no such variable, and Failure if it does not
/// work.
EnvironmentChanges setting_for_device(const Facts& facts, const Driver& driver, size_t index);

} // namespace icd
