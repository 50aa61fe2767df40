#pragma once

#include "discover/linker.h"

namespace icd {

/// For each folder, how an ordinary user could change it, and its real path.
using FolderVerdicts = std::map<std::string, std::pair<std::string, std::string>>;

/// Decides what may be loaded with root's or an administrator's rights. Without those rights, everything may.
class Trust {
public:
    Trust(const Disk& disk, const Host& host);

    /// The user named this file, or a key that only administrators can write does.
    void vouch_for_file(const std::string& path);
    void vouch_for_folder(const std::string& path) { folders_.push_back(path); }

    /// How an ordinary user could change what this path leads to. Empty if none can.
    std::string objection_to_path(const std::string& path);
    /// The same for a library and all that it would load.
    std::string objection_to_library(const std::string& path, Linker& linker);

private:
    bool is_vouched_for(const std::string& path) const;
    std::string objection_by_place(const std::string& path) const;

    const Disk& disk_;
    const Host& host_;
    bool applies_;
    std::vector<FileId> files_;
    Strings folders_;
    std::map<std::string, std::string> verdicts_;
    FolderVerdicts folder_verdicts_;
};

/// How an ordinary user could change this path or one above it, by owners and modes. Empty if none can.
std::string ordinary_access_to_path(const std::string& host_path);

} // namespace icd
