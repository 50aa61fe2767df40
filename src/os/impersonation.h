// Does a piece of work as another account, or as a running process sees the machine.
#pragma once

#include "base/host_types.h"

#include <functional>

namespace icd::os {

using Work = std::function<std::string()>;

// Each runs the work in a copy of this process, which has given up our rights first, and returns its bytes.
// Call them before any thread is started. They throw UsageError or Failure, as the work may.

/// With the variables of a login that has read no profile.
std::string run_as_user(const std::string& name, const Work& work);

/// With its variables, limits, namespaces and directories, and the rights of the least privileged account that could
/// have chosen them. That is usually its own, with its groups and capabilities. The process is only read.
std::string run_as_process(uint64_t id, const Work& work);

/// Within that work, the files that the process has mapped. Empty elsewhere.
Strings files_of_impersonated();
/// Within that work, the process's own account, if the work has fewer rights than that.
std::optional<Account> lowered_account_of_impersonated();

} // namespace icd::os
