#pragma once

#include "base/bytes.h"
#include "base/host_types.h"

#include <memory>

// Reading the file system. Nothing here throws or blocks: trouble comes back as a kind or an empty result.
namespace icd::os {

FileInfo status(const std::string& path);
/// Does not follow a final link.
FileInfo link_status(const std::string& path);
/// In the file system's own order, which is the order that loaders use. Stops after `limit` items.
std::optional<std::vector<DirectoryItem>> list_directory(const std::string& path, size_t limit = SIZE_MAX);
/// Null for anything but a readable regular file, so a FIFO or a device is never opened.
std::unique_ptr<ByteSource> open_file(const std::string& path);
/// The first `limit` bytes of a regular file.
std::optional<std::string> read_file(const std::string& path, size_t limit);
std::string read_link(const std::string& path);
/// With every link resolved. The part that does not exist yet is kept as written.
std::string real_path(const std::string& path);
/// `path` itself if it exists, or else the closest directory above it that does.
std::string nearest_existing(const std::string& path);
std::string absolute_path(const std::string& path);

bool can_write(const std::string& path);

struct Volume {
    bool read_only = false;
    bool no_exec = false;
    uint64_t free_bytes = UINT64_MAX;
};
Volume volume_of(const std::string& path);

} // namespace icd::os
