// Declares the few calls on files that each system supplies itself, because Boost.Filesystem cannot serve.
#pragma once

#include "os/files.h"

// The others are in files.h: `status`, for owners and file ids; `open_file`, which must not block on a FIFO;
// `read_link`, since Boost cannot read Cygwin's links from Windows; and `list_directory`. Boost's iterator examines
// every item, which is four times slower and enters dead mounts.
namespace icd::os {

/// With every link resolved. Nothing if there is no such item. On Windows, Boost would follow a link's printed name,
/// which its maker may set to a trusted place while the link leads elsewhere.
std::optional<std::string> resolve_existing(const std::string& path);

/// Whether it is mounted read-only or noexec. Nothing if it does not answer.
std::optional<Volume> mount_options_of(const std::string& existing_path);

} // namespace icd::os
