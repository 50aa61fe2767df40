// Finds the files behind a call that the gate has stopped, and asks the guard about each.
#pragma once

#include "os/linux/other_process.h"
#include "os/process.h"

#include <set>

namespace icd::os {

struct Ruling {
    bool is_refusal = false; ///< The guard has been told, and the process must be killed.
    int error = 0;           ///< We fail the call ourselves, so that nobody can make the file after we have looked.

    bool admits() const { return !is_refusal && error == 0; }
};

/// What it cannot read or understand, it refuses.
class CodeJudge {
public:
    explicit CodeJudge(const CodeGuard& guard) : guard_(guard) {}

    /// Of the file behind a descriptor's link in /proc.
    Ruling mapping(const std::string& link);
    /// Of the files that are mapped in a range that is to become executable.
    Ruling memory(const OtherProcess& process, uint64_t address, uint64_t length);
    /// Of a program, the links that lead to it, and its interpreter. The arguments are execveat's.
    Ruling program(const OtherProcess& process, uint64_t directory, uint64_t name_address);
    Ruling refuse_unexamined(const std::string& path);

private:
    Ruling ask_guard(const std::string& path);
    Ruling regular_file(const std::string& path, const FileInfo& info);
    Ruling follow_links(const OtherProcess& process, std::string& path);
    Ruling program_at(const OtherProcess& process, std::string path, int interpreters_left);

    const CodeGuard& guard_;
    std::set<FileId> admitted_;
};

} // namespace icd::os
