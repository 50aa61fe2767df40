#include "os/linux/code_judge.h"

#include "base/errors.h"
#include "base/paths.h"
#include "formats/elf.h"
#include "os/files.h"
#include "os/read_failures.h"

#include <cerrno>
#include <climits>

namespace icd::os {
namespace {

constexpr size_t longest_script_line = 256; ///< The kernel's BINPRM_BUF_SIZE.
constexpr int most_interpreters = 6;        ///< The kernel allows fewer.

std::string link_target(const std::string& path) {
    return if_readable([&] { return read_link(path); }).value_or("");
}

/// Empty for a static program. Nothing for a file that is neither a script nor ELF, or that cannot be read.
std::optional<std::string> interpreter_of(const std::string& path) try {
    const auto file = open_file(path);
    if (!file)
        return std::nullopt;
    if (const std::string start = until_nul(file->read(0, longest_script_line)); starts_with(start, "#!")) {
        const Strings line = words(split(start.substr(2), '\n').front(), " \t");
        return line.empty() ? std::nullopt : std::optional(line.front());
    }
    const auto elf = ElfFile::parse(*file);
    return elf ? std::optional(elf->interpreter()) : std::nullopt;
} catch (const ReadError&) {
    return std::nullopt;
}

} // namespace

Ruling CodeJudge::refuse_unexamined(const std::string& path) {
    guard_.on_refusal(path, {Exposure::Unexaminable, path});
    return {true};
}

Ruling CodeJudge::ask_guard(const std::string& path) {
    const auto exposure = guard_.judge(path);
    if (exposure)
        guard_.on_refusal(path, *exposure);
    return {exposure.has_value()};
}

Ruling CodeJudge::regular_file(const std::string& path, const FileInfo& info) {
    // Drivers compile into files that have no name. Our own program is run again to take on a job's variables.
    if ((info.owner == 0 && (info.names == 0 || admitted_.count(info.id) > 0)) ||
        info.id == status("/proc/self/exe").id)
        return {};
    // A link in /proc gives the real path, or the name that a removed file once had.
    const std::string name = is_within(path, "/proc") ? link_target(path) : path;
    if (!(link_status(name).id == info.id))
        return refuse_unexamined(name);
    const Ruling ruling = ask_guard(name);
    if (ruling.admits())
        admitted_.insert(info.id);
    return ruling;
}

Ruling CodeJudge::mapping(const std::string& link) {
    const FileInfo info = status(link);
    if (info.kind == FileKind::Absent)
        return {false, EBADF};
    if (!info.exists())
        return refuse_unexamined(link);
    return info.kind == FileKind::Regular ? regular_file(link, info) : Ruling(); // Drivers map their device nodes.
}

Ruling CodeJudge::memory(const OtherProcess& process, uint64_t address, uint64_t length) {
    const auto mappings = process.file_mappings();
    if (mappings.empty()) // Every process maps its own program, so the list could not be read.
        return status(process.folder() + "/exe").kind == FileKind::Absent ? Ruling{false, ENOMEM}
                                                                          : refuse_unexamined(process.folder());
    for (const FileMapping& part : mappings) {
        if (part.end <= address || (part.start >= address && part.start - address >= length))
            continue;
        // Following this link takes CAP_SYS_ADMIN. Without it, the name in the list has to do.
        const std::string link = format("{}/map_files/{:x}-{:x}", process.folder(), part.start, part.end);
        const std::string path = status(link).exists() ? link : part.path;
        const FileInfo info = status(path);
        const bool is_shared_memory = matches(path, "/memfd:* (deleted)") || path == "/dev/zero (deleted)";
        if (is_shared_memory || (info.exists() && info.kind != FileKind::Regular && info.id.inode == part.inode))
            continue;
        if (!info.exists() || (path != link && info.id.inode != part.inode))
            return refuse_unexamined(part.path);
        if (const Ruling ruling = regular_file(path, info); !ruling.admits())
            return ruling;
    }
    return {};
}

/// Resolves the path as that process would, for which /proc/self is not ours. A link that a user could swap after we
/// have looked is refused. A final link in /proc is kept, since it leads even to a file without a name.
Ruling CodeJudge::follow_links(const OtherProcess& process, std::string& path) {
    Strings rest = words(path, "/");
    path = "/";
    for (int links_left = most_links; !rest.empty();) {
        if (const Ruling ruling = rest.front() == ".." ? ask_guard(path) : Ruling(); !ruling.admits())
            return ruling; // A user could put a link in that folder's place.
        const std::string item = normalized(join_path(path, rest.front()));
        rest.erase(rest.begin());
        const bool is_own_folder = item == "/proc/self" || item == "/proc/thread-self";
        const FileInfo info = link_status(item);
        if (!info.exists())
            return info.kind == FileKind::Absent ? Ruling{false, ENOENT}
                   : is_within(item, "/proc")    ? refuse_unexamined(item)
                                                 : Ruling{false, EACCES};
        if (is_own_folder || info.kind != FileKind::Link || (rest.empty() && is_within(item, "/proc"))) {
            path = is_own_folder ? process.folder() : item;
            continue;
        }
        const std::string target = link_target(item);
        if (target.empty() || --links_left < 0)
            return refuse_unexamined(item);
        // The guard follows a link to its end, which for these would be among the supervisor's own descriptors.
        const bool is_systems = is_within(item, "/proc") || (parent_of(item) == "/dev" && info.owner == 0);
        if (const Ruling ruling = is_systems ? Ruling() : ask_guard(item); !ruling.admits())
            return ruling;
        path = is_absolute(target) ? "/" : path;
        const Strings parts = words(target, "/");
        rest.insert(rest.begin(), parts.begin(), parts.end());
    }
    return {};
}

Ruling CodeJudge::program_at(const OtherProcess& process, std::string path, int interpreters_left) {
    if (const Ruling ruling = follow_links(process, path); !ruling.admits())
        return ruling;
    const FileInfo info = status(path);
    if (!info.exists() || interpreters_left < 0)
        return refuse_unexamined(path);
    if (info.kind != FileKind::Regular)
        return {false, EACCES};
    admitted_.erase(info.id); // It may have been admitted under another name, in a safer folder.
    if (const Ruling ruling = regular_file(path, info); !ruling.admits())
        return ruling;
    // The kernel loads the interpreter itself, with no call for the gate to stop.
    const auto interpreter = interpreter_of(path);
    if (!interpreter || interpreter->empty())
        return {false, interpreter ? 0 : ENOEXEC};
    return program_at(process, is_absolute(*interpreter) ? *interpreter : process.folder() + "/cwd/" + *interpreter,
                      interpreters_left - 1);
}

Ruling CodeJudge::program(const OtherProcess& process, uint64_t directory, uint64_t name_address) {
    const std::string bytes = process.bytes_at(name_address, PATH_MAX);
    const std::string name = until_nul(bytes);
    const bool sees_our_files = status(process.folder() + "/root").id == status("/").id &&
                                link_target(process.folder() + "/ns/mnt") == link_target("/proc/self/ns/mnt");
    if (name.size() == bytes.size() || !sees_our_files)
        return refuse_unexamined(name.empty() || name.size() == bytes.size() ? process.folder() : name);
    return program_at(process, is_absolute(name) ? name : process.descriptor_link(directory) + "/" + name,
                      most_interpreters);
}

} // namespace icd::os
