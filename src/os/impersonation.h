// Does a piece of work as another account, or as a running process sees the machine.
#pragma once

#include "base/host_types.h"

#include <functional>

namespace icd::os {

using Work = std::function<std::string()>;

// Each runs the work in a copy of this process, which has given up our rights first, and returns its bytes.
// Call them before any thread is started. They throw UsageError or Failure, as the work may.

/// With the variables of a login that has read no profile, and these.
std::string run_as_user(const std::string& name, const Environment& more, const Work& work);

/// With its variables, limits, namespaces and directories, and the rights of the least privileged account that could
/// have chosen them. That is usually its own, with its groups and capabilities. The process is only read.
/// `first` runs in the copy while that still has our rights.
std::string run_as_process(uint64_t id, const std::function<void()>& first, const Work& work);

/// Runs systemd-run with these words, a sealed copy of icd-doctor as its input, and `program_in_unit` as its program.
/// Returns what that passed to `answer_from_unit`.
std::string run_in_unit(const Strings& systemd_run);
constexpr const char* program_in_unit = "/proc/self/fd/0";
[[noreturn]] void answer_from_unit(const Work& work);

/// Within that work, the files that the process has mapped. Empty elsewhere.
Strings files_of_impersonated();
/// Within that work, the groups that it has and the process has not.
std::vector<unsigned> extra_groups_of_impersonated();
/// Within that work, the process's own account, if the work has fewer rights than that.
std::optional<Account> lowered_account_of_impersonated();

} // namespace icd::os
