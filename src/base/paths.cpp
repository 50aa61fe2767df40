#include "base/paths.h"

namespace icd {
namespace {

bool has_drive(std::string_view path) {
    return path.size() >= 2 && path[1] == ':' && (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z';
}

std::string_view separators_of(std::string_view path) {
    return is_windows_path(path) ? "\\/" : "/";
}

std::string root_of(std::string_view path) {
    if (has_drive(path))
        return std::string(path.substr(0, 2)) + '\\';
    return starts_with(path, "\\\\") ? "\\\\" : starts_with(path, "/") ? "/" : "";
}

} // namespace

bool is_windows_path(std::string_view path) {
    return has_drive(path) || starts_with(path, "\\\\");
}

bool is_absolute(std::string_view path) {
    return starts_with(path, "/") || is_windows_path(path);
}

bool has_separator(std::string_view name) {
    return name.find_first_of("/\\") != std::string_view::npos;
}

std::string file_name(std::string_view path) {
    return std::string(path.substr(path.find_last_of(separators_of(path)) + 1));
}

std::string parent_of(std::string_view path) {
    const size_t last = path.find_last_of(separators_of(path));
    const std::string root = root_of(path);
    return last == std::string_view::npos || last < root.size() ? root : std::string(path.substr(0, last));
}

std::string join_path(std::string_view directory, std::string_view name) {
    std::string path(directory);
    if (!path.empty() && separators_of(path).find(path.back()) == std::string_view::npos)
        path += '/';
    path += name;
    return is_windows_path(path) ? replace_all(path, "/", "\\") : path;
}

Strings path_parts(std::string_view path) {
    return words(path.substr(has_drive(path) ? 2 : 0), separators_of(path));
}

Strings ancestors_of(std::string_view path) {
    Strings ancestors;
    for (std::string at(path); parent_of(at) != at; at = ancestors.back())
        ancestors.push_back(parent_of(at));
    return ancestors;
}

std::string normalized(std::string_view path) {
    Strings kept;
    for (const std::string& part : path_parts(path)) {
        if (part == ".." && !kept.empty() && kept.back() != "..")
            kept.pop_back();
        else if (part != "." && (part != ".." || !is_absolute(path)))
            kept.push_back(part);
    }
    return root_of(path) + join(kept, separators_of(path).substr(0, 1));
}

bool same_path(std::string_view a, std::string_view b) {
    return is_windows_path(a) ? same_ignoring_case(normalized(a), normalized(b)) : normalized(a) == normalized(b);
}

bool is_within(std::string_view path, std::string_view directory) {
    if (directory.empty() || path.empty())
        return false;
    const std::string inner = join_path(normalized(path), "");
    const std::string outer = join_path(normalized(directory), "");
    return is_windows_path(path) ? starts_with(lower(inner), lower(outer)) : starts_with(inner, outer);
}

} // namespace icd
