#pragma once

#include "base/host_types.h"

#include <memory>

// Changing the file system. Each call is atomic and durable, and throws Failure or PermissionDenied.
// No link is followed anywhere in a path, so give real paths: a link planted later cannot redirect a write.
namespace icd::os {

/// Where a file is built before it gets its name. No loader reads it.
constexpr std::string_view temporary_name = ".icd-doctor.tmp";

struct Ownership {
    unsigned owner = 0;
    unsigned group = 0;
};

/// Replaces whatever has this name. The mode is set whatever the umask.
void write_file(const std::string& path, std::string_view bytes, unsigned mode = 0644,
                std::optional<Ownership> ownership = std::nullopt);
void write_link(const std::string& path, const std::string& target, std::optional<Ownership> ownership);
void make_directory(const std::string& path, unsigned mode = 0755);
/// A directory that only its maker's kind (administrators, if elevated) can write.
void make_protected_directory(const std::string& path);
/// Removes a file, a link or an empty directory. What is already gone is no error.
void remove_item(const std::string& path);
/// Within one directory.
void rename_item(const std::string& path, const std::string& new_name);
void set_mode(const std::string& path, unsigned mode);

/// Held until it is destroyed or the process ends.
class Lock {
public:
    virtual ~Lock() = default;
};
/// Null while another process holds the lock on this file, which is created if need be.
std::unique_ptr<Lock> try_lock(const std::string& path);

} // namespace icd::os
