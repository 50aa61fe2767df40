#include "os/files.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "os/boost_path.h"
#include "os/file_calls.h"
#include "os/read_failures.h"

namespace icd::os {

FileInfo known_link_status(const std::string& path) {
    const ReadWatch watch;
    const FileInfo info = link_status(path);
    if (const auto failure = watch.failure())
        fail_to_read(*failure);
    return info;
}

std::optional<std::string> read_file(const std::string& path, size_t limit) {
    const auto file = open_file(path);
    if (!file)
        return std::nullopt;
    // Files in /proc and /sys misstate their size, so read until the data ends.
    constexpr size_t block = 64 << 10;
    std::string bytes;
    while (bytes.size() < limit) {
        const std::string more = file->read(bytes.size(), std::min(block, limit - bytes.size()));
        if (more.empty())
            break;
        bytes += more;
    }
    return bytes;
}

std::vector<DirectoryItem> items_if_readable(const std::string& path, size_t limit) try {
    return list_directory(path, limit).value_or(std::vector<DirectoryItem>());
} catch (const ReadError&) {
    return {};
}

std::string text_if_readable(const std::string& path, size_t limit) try {
    return read_file(path, limit).value_or("");
} catch (const ReadError&) {
    return {};
}

std::string real_path(const std::string& path) {
    const FileInfo info = status(path);
    if (info.kind == FileKind::Unknown)
        return path;
    if (auto resolved = info.exists() ? resolve_existing(path) : std::nullopt)
        return *resolved;
    const std::string parent = parent_of(path);
    return parent == path || parent.empty() ? path : normalized(join_path(real_path(parent), file_name(path)));
}

Volume volume_of(const std::string& path) {
    const std::string existing = nearest_existing(path);
    std::optional<Volume> volume = mount_options_of(existing);
    if (!volume)
        return {};
    boost::system::error_code error;
    if (const fs::space_info space = fs::space(boost_path(existing), error); !error && space.capacity != 0)
        volume->free_bytes = std::min<uint64_t>(volume->free_bytes, space.available);
    return *volume;
}

std::string current_directory() {
    boost::system::error_code error;
    const fs::path path = fs::current_path(error);
    return error ? "/" : our_path(path);
}

void change_directory(const std::string& path) {
    boost::system::error_code error;
    fs::current_path(boost_path(path), error);
    if (error)
        throw Failure(format("cannot enter {}: {}", path, error.message()));
}

std::string nearest_existing(const std::string& path) {
    if (status(path).exists())
        return path;
    const Strings above = ancestors_of(path);
    const std::string* found = first_where(above, [](const std::string& at) { return status(at).exists(); });
    return found ? *found : path;
}

std::string absolute_path(const std::string& path, const std::string& directory) {
    if (family() == Family::Cygwin && is_windows_path(path))
        return from_windows_path(path);
    const std::string start = directory.empty() ? current_directory() : directory;
    const bool windows = family() == Family::Windows;
    std::string whole = path;
    if (windows && !is_windows_path(path) && has_separator(path.substr(0, 1)))
        whole = start.substr(0, 2) + path;
    else if (!is_absolute(path))
        whole = join_path(start, path);
    // After a link, .. leads elsewhere than the text suggests.
    return !windows && has(path_parts(whole), "..") ? real_path(whole) : normalized(whole);
}

std::string find_program(const std::string& name, const std::string& search_path) {
    const bool windows = family() == Family::Windows;
    for (const std::string& directory : windows ? words(search_path, ";") : split(search_path, ':')) {
        const std::string path = join_path(directory, windows ? name + ".exe" : name);
        if (const FileInfo info = status(path); info.kind == FileKind::Regular && (windows || (info.mode & 0111) != 0))
            return absolute_path(path);
    }
    return {};
}

} // namespace icd::os
