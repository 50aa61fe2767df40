// Writes a snapshot as versioned JSON, and reads one that may be a stranger's. docs/snapshots.md describes the file.
#pragma once

#include "model/snapshot.h"

#include <functional>

namespace icd {

constexpr size_t largest_snapshot = 32 << 20;

/// Throws Failure for one that is past the limits of `decode_snapshot`.
std::string encode_snapshot(const Snapshot& snapshot);
/// Throws Failure, with a clause such as "it is damaged (...)".
Snapshot decode_snapshot(std::string_view bytes);
/// Whether some release saved this, though this one may be too old to open it.
bool is_snapshot(std::string_view bytes);

/// With `change` applied to every string that is not empty, maps' keys among them.
Snapshot with_strings_changed(Snapshot snapshot, const std::function<std::string(const std::string&)>& change);

/// Every key and every enumerator that the format has, as "facts.host.kernel" or "facts.sources.kind=List".
Strings snapshot_vocabulary();

} // namespace icd
