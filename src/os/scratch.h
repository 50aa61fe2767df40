// Makes temporary directories, and removes them however the run ends.
#pragma once

#include "os/changes.h"
#include "os/interrupts.h"

namespace icd::os {

/// A new directory that goes away with this object. It is on a volume that lets compiled kernels run.
class ScratchDirectory {
public:
    /// LD_PRELOAD has no way to quote a space, a colon or a dollar sign.
    enum Naming { WithAnyName, WithPlainName };

    explicit ScratchDirectory(Naming naming = WithAnyName);
    ~ScratchDirectory();
    ScratchDirectory(const ScratchDirectory&) = delete;
    ScratchDirectory& operator=(const ScratchDirectory&) = delete;

    const std::string& path() const { return path_; }

private:
    InterruptsDeferred deferred_;
    std::string holder_;
    std::string path_;
    std::unique_ptr<Lock> in_use_;
};

/// False where every temporary directory is read-only, as in some containers.
bool can_make_scratch();
/// Whether one also has room for a driver's cache or a recording, and lets code run.
bool has_room_for_scratch(ScratchDirectory::Naming naming = ScratchDirectory::WithAnyName);
/// Removes this user's scratch directories whose process was killed.
void remove_abandoned_scratch();
/// Creates a directory and those above it.
void make_directories(const std::string& path);
/// Does not follow links, and ignores what it cannot remove.
void remove_tree(const std::string& path);
/// Writes without syncing, for files that need not outlive the process.
void write_scratch_file(const std::string& path, std::string_view bytes);

} // namespace icd::os
