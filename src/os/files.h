// Reads the file system, waiting for no mount beyond its deadline. Absence and a lack of rights are answers. Any other
// error is noted in read_failures.h, and comes back as FileKind::Unknown or as ReadError: never as data.
#pragma once

#include "base/bytes.h"
#include "base/host_types.h"

#include <memory>

namespace icd::os {

FileInfo status(const std::string& path);
/// Where the system's own programs are, whatever PATH the user has.
constexpr const char* system_program_path = "/usr/bin:/bin:/usr/sbin:/sbin:/run/current-system/sw/bin";

/// Does not follow a final link.
FileInfo link_status(const std::string& path);
/// The same, for a caller that will act on the answer. Throws ReadError in place of FileKind::Unknown.
FileInfo known_link_status(const std::string& path);

/// In the file system's own order, which is the order that loaders use. Stops after `limit` items. Throws ReadError.
std::optional<std::vector<DirectoryItem>> list_directory(const std::string& path, size_t limit = SIZE_MAX);
/// Null for anything but a readable regular file, so a FIFO or a device is never opened. Throws ReadError.
std::unique_ptr<ByteSource> open_file(const std::string& path);
/// The first `limit` bytes of a regular file. Throws ReadError.
std::optional<std::string> read_file(const std::string& path, size_t limit);
/// Empty for what is no link. Throws ReadError.
std::string read_link(const std::string& path);
/// Of the item itself, if it is a link. Nothing if they cannot all be read, or written back.
std::optional<Attributes> read_attributes(const std::string& path);

// For what only adds to the picture, and decides no edit: these take a failure for absence.
std::vector<DirectoryItem> items_if_readable(const std::string& path, size_t limit = SIZE_MAX);
std::string text_if_readable(const std::string& path, size_t limit);

/// With every link resolved. The part that does not exist yet, or does not answer, is kept as written.
std::string real_path(const std::string& path);
/// `path` itself if it exists, or else the closest directory above it that does.
std::string nearest_existing(const std::string& path);
/// A relative path is taken from `directory`, or else from the current one.
std::string absolute_path(const std::string& path, const std::string& directory = {});
/// The root, where it has been removed.
std::string current_directory();
void change_directory(const std::string& path);
/// Where a shell would find this program, given its PATH. Empty if nowhere.
std::string find_program(const std::string& name, const std::string& search_path);

bool can_write(const std::string& path);
Pin pin_of(const std::string& path);

struct Volume {
    bool read_only = false;
    bool no_exec = false;
    uint64_t free_bytes = UINT64_MAX; ///< Zero if it is out of inodes.
};
Volume volume_of(const std::string& path);

} // namespace icd::os
