// Says how Cygwin's programs reach Windows' drivers.
#pragma once

#include "model/facts.h"

namespace icd {

/// In a Cygwin program, its own Cygwin's.
const Loader* cygwin_loader(const Facts& facts);
/// The entry in service through whose bridge this source serves the driver. Null if none.
const Entry* bridge_entry_for(const EntrySource& source, const Driver& driver);
/// It works as Windows loads it, and not as Cygwin does.
bool needs_bridge(const Driver& driver);
/// The drivers that a bridge finds in the registry.
std::vector<Library> active_on_windows(const Facts& facts);

} // namespace icd
