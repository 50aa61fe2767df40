// Reads the memory, descriptors and mappings of a process that we trace or guard.
#pragma once

#include "base/text.h"

#include <sys/types.h>

namespace icd::os {

struct FileMapping {
    uint64_t start;
    uint64_t end;
    std::string path;
    uint64_t inode;
    bool is_executable;
};

/// The files mapped as code, from the text of /proc/PID/maps.
std::vector<FileMapping> parse_code_mappings(const std::string& maps);

class OtherProcess {
public:
    explicit OtherProcess(pid_t thread) : folder_(format("/proc/{}", thread)) {}

    const std::string& folder() const { return folder_; }
    /// Code or not. Empty if they cannot be read.
    std::vector<FileMapping> file_mappings() const;

    std::string bytes_at(uint64_t address, size_t count) const;
    std::string string_at(uint64_t address) const;

    /// A path by which we reach what it has open. AT_FDCWD is its current directory.
    std::string descriptor_link(uint64_t number) const;
    std::string descriptor_path(uint64_t number) const;

    std::string program() const;
    uint64_t mapped_bytes() const;

    /// The file whose code holds this address.
    std::string code_at(uint64_t address) const;

    /// The same, but past the C and C++ runtimes, which abort and wait on behalf of others. The stack is searched,
    /// not unwound, since drivers come without the tables for that.
    std::string code_behind(uint64_t address, uint64_t stack) const;

private:
    std::string folder_;
};

} // namespace icd::os
