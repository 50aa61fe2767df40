// Gathers the facts that need no driver to be run.
#pragma once

#include "model/facts.h"

namespace icd {

/// Whether the user named the request's `app`, and so vouches for it, or a traced program chose it.
enum class AppOrigin { Named, Observed };

/// Finds loaders, entries, drivers and hardware, and runs none of them.
Facts discover(const Request& request, Process process, AppOrigin app_origin = AppOrigin::Named);
/// The same, for icd-doctor's own process.
Facts discover(const Request& request);

/// Empty on Linux.
std::vector<CygwinTree> cygwin_installations(const Request& request);

} // namespace icd
