// Notes which of this machine's people a snapshot names, so that it can be redacted where no account database knows
// them.
#pragma once

#include "model/snapshot.h"

namespace icd {

/// For a snapshot that was just taken here.
Snapshot with_people_noted(Snapshot snapshot);

} // namespace icd
