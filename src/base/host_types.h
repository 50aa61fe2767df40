// What the operating system says about files, accounts and the registry: os/ fills these in, model/ keeps them.
#pragma once

#include "base/text.h"

#include <map>
#include <tuple>

namespace icd {

constexpr unsigned sticky_bit = 01000;
constexpr int most_links = 40; ///< In one path: Linux's own limit.

enum class FileKind {
    Absent,
    Denied,
    Unknown, ///< The system gave an error or no answer, so it may be anything.
    Regular,
    Directory,
    Link,
    Fifo,
    Special,
};

/// The same for all names of one file.
struct FileId {
    uint64_t device = 0;
    uint64_t inode = 0;

    bool operator==(const FileId& other) const { return device == other.device && inode == other.inode; }
    bool operator<(const FileId& other) const { return std::tie(device, inode) < std::tie(other.device, other.inode); }
};

struct FileInfo {
    FileKind kind = FileKind::Absent;
    uint64_t size = 0;
    unsigned mode = 0; ///< Windows has no modes: 0755 for a directory, 0444 for a read-only file, else 0644.
    unsigned owner = 0;
    unsigned group = 0;
    FileId id;
    uint64_t names = 1;  ///< Its hard links.
    int64_t changed = 0; ///< When it was last written or renamed, in nanoseconds since 1970. Zero if unknown.

    bool exists() const { return kind != FileKind::Absent && kind != FileKind::Denied && kind != FileKind::Unknown; }
};

/// Extended attributes by name, an SELinux label and an access list among them.
using Attributes = std::map<std::string, std::string>;

/// What keeps even root from replacing an item.
enum class Pin { None, MountPoint, Immutable };

/// A place that could not be read, for another reason than its absence or a lack of rights.
struct ReadFailure {
    std::string path;
    std::string error;  ///< The system's words. Empty for a mount that did not answer.
    std::string source; ///< What is mounted there.

    bool is_silent_mount() const { return error.empty(); }
    bool operator==(const ReadFailure& other) const { return path == other.path; }
};

/// "the mount /opt/shared (server:/export) did not answer", "cannot read /x: Input/output error".
inline std::string describe(const ReadFailure& failure) {
    return failure.is_silent_mount() ? format("the mount {} ({}) did not answer", failure.path, failure.source)
                                     : format("cannot read {}: {}", failure.path, failure.error);
}

/// How an ordinary user could get code of their own to a place that root or an administrator loads from.
struct Exposure {
    enum How {
        OwnedByUser,
        WritableByEveryone,
        WritableByAccessList,
        WritableByGroup,
        WritableByAccount,
        InUsersFolder,           ///< On Windows, one of the few in its own folder that anyone may write.
        OutsideProtectedFolders, ///< On Windows.
        Unexaminable,
        UnknownToken,    ///< Such as $PLATFORM in a search path.
        UnfollowedNeeds, ///< A filter library, or a table past our limits.
    };

    How how = Unexaminable;
    std::string path = {};
    std::string name = {}; ///< Of the user, the group or the token.
};

/// A process's soft or hard limits. Nothing stands for no limit.
struct Limits {
    std::optional<uint64_t> address_space;
    std::optional<uint64_t> processes;
    std::optional<uint64_t> locked_memory;
    std::optional<uint64_t> open_files;
    std::optional<uint64_t> data;
    std::optional<uint64_t> stack;
    std::optional<uint64_t> file_size;
};

/// What holds a process in, beyond its account, its limits and its view of the files.
struct Confinement {
    std::string label; ///< Its AppArmor profile or SELinux context. Empty if it is unconfined.
    bool is_apparmor = false;
    uint64_t call_filters = 0;           ///< Of seccomp.
    std::optional<uint64_t> most_tasks;  ///< In its control group.
    std::optional<uint64_t> most_memory; ///< The same, with the swap that it may use.
};

/// What a process takes of those two.
struct Footprint {
    uint64_t threads = 0;
    uint64_t private_bytes = 0;
};

struct DirectoryItem {
    std::string name;
    FileKind kind = FileKind::Absent;
};

using Environment = std::map<std::string, std::string>;
/// A variable without a value is removed.
using EnvironmentChanges = std::map<std::string, std::optional<std::string>>;

inline std::optional<std::string> value_of(const Environment& environment, const std::string& name) {
    const auto found = environment.find(name);
    return found == environment.end() ? std::nullopt : std::optional(found->second);
}

/// Windows ignores the case of a name, and Cygwin keeps whichever it was given.
inline std::optional<std::string> windows_value_of(const Environment& environment, const std::string& name) {
    for (const auto& [known, value] : environment)
        if (same_ignoring_case(known, name))
            return value;
    return std::nullopt;
}

inline Environment changed(Environment environment, const EnvironmentChanges& changes) {
    for (const auto& [name, value] : changes) {
        if (value)
            environment[name] = *value;
        else
            environment.erase(name);
    }
    return environment;
}

struct Account {
    std::string name;
    std::string home;
    unsigned id = 0;
    unsigned group = 0;
    std::vector<unsigned> groups; ///< From the account database: what the next login will get.
};

struct RegistryValue {
    enum Type : unsigned { String = 1, ExpandString = 2, Binary = 3, Dword = 4, MultiString = 7, Qword = 11 };

    std::string name;
    unsigned type = 0;
    std::string data; ///< Raw: strings are UTF-16LE.
};

/// A present display adapter on Windows, or one of its software components.
struct Adapter {
    std::string description;
    std::string hardware_id;
    std::string pci_address;
    std::string key; ///< Its software key.
    std::vector<RegistryValue> values;
    bool component = false;
    bool awaits_restart = false;
    unsigned problem = 0; ///< Device Manager's code.
    std::string id;
    Strings children; ///< Their ids.
};

} // namespace icd
