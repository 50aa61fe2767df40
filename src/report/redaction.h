// Makes the snapshot that is fit to post, going by each field's mark in stored/.
#pragma once

#include "model/snapshot.h"

namespace icd {

/// It reads nothing but the snapshot, so the result is the same on any machine. Redacting that changes nothing.
Snapshot redacted(Snapshot snapshot);

} // namespace icd
