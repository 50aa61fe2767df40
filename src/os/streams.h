// Reads the streams that a user may name in place of a file: `-`, /dev/stdin, /dev/fd/N, pipes and terminals.
#pragma once

#include "base/text.h"

namespace icd::os {

/// The open descriptor that this name stands for. `-` stands for `dash`.
std::optional<int> descriptor_named(const std::string& path, int dash);

/// Up to its end, or to `limit` bytes. Nothing if the path names no stream. Throws Failure.
std::optional<std::string> read_stream(const std::string& path, size_t limit);

} // namespace icd::os
