#include "os/files.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "os/system.h"

namespace icd::os {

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

std::string nearest_existing(const std::string& path) {
    if (status(path).exists())
        return path;
    const Strings above = ancestors_of(path);
    const std::string* found = first_where(above, [](const std::string& at) { return status(at).exists(); });
    return found ? *found : path;
}

std::string absolute_path(const std::string& path) {
    const bool windows = family() == Family::Windows;
    std::string whole = path;
    if (windows && !is_windows_path(path) && has_separator(path.substr(0, 1)))
        whole = current_directory().substr(0, 2) + path;
    else if (!is_absolute(path))
        whole = join_path(current_directory(), path);
    // After a link, .. leads elsewhere than the text suggests.
    return !windows && has(path_parts(whole), "..") ? real_path(whole) : normalized(whole);
}

} // namespace icd::os
