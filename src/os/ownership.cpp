#include "os/ownership.h"

#include "base/paths.h"
#include "os/files.h"
#include "os/read_failures.h"
#include "os/system.h"

namespace icd::os {
namespace {

std::optional<Exposure> exposure_of_item(const std::string& path, const FileInfo& info, bool is_parent) {
    // In a place such as /tmp, users add names but cannot replace root's.
    const bool keeps_roots_names = is_parent && info.exists() && info.owner == 0 && (info.mode & sticky_bit) != 0;
    return keeps_roots_names || path == "/dev/null" ? std::nullopt : exposure_of(path);
}

} // namespace

/// Judges every item on the way, the links and where they lead too.
std::optional<Exposure> UserAccess::on_the_way(const std::string& path, bool is_parent, int links_left) {
    const std::string parent = parent_of(path);
    if (parent == path || parent.empty())
        return std::nullopt;
    if (folders_.count(parent) == 0) {
        auto exposure = on_the_way(parent, true, links_left);
        folders_[parent] = {std::move(exposure), real_path(parent)};
    }
    const Folder above = folders_[parent];
    if (above.exposure)
        return above.exposure;
    const std::string item = normalized(join_path(above.real_path, file_name(path)));
    const FileInfo info = link_status(item);
    auto exposure = exposure_of_item(item, info, is_parent);
    if (exposure || links_left == 0 || (info.kind != FileKind::Link && info.kind != FileKind::Unknown))
        return exposure;
    const auto target = if_readable([&] { return read_link(item); });
    if (!target)
        return Exposure{Exposure::Unexaminable, item};
    if (target->empty())
        return std::nullopt;
    return on_the_way(is_absolute(*target) ? *target : join_path(above.real_path, *target), is_parent, links_left - 1);
}

std::optional<Exposure> UserAccess::to_replace(const std::string& path) {
    return on_the_way(path, false, most_links);
}

std::optional<Exposure> UserAccess::to_add_to(const std::string& folder) {
    const auto exposure = to_replace(folder);
    return exposure || status(folder).exists() ? exposure : to_replace(nearest_existing(real_path(folder)));
}

} // namespace icd::os
