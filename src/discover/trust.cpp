#include "discover/trust.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "os/files.h"
#include "os/system.h"

namespace icd {
namespace {

std::string objection_to_item(const std::string& path, bool is_parent) {
    const FileInfo info = os::link_status(path);
    // In a place such as /tmp, users add names but cannot replace root's.
    if (!info.exists() || path == "/dev/null" || (is_parent && info.owner == 0 && (info.mode & sticky_bit) != 0))
        return {};
    const std::string access = os::ordinary_write_access(path);
    return access.empty() ? access : format("{} {}", path, access);
}

/// Judges every item on the way, the links and where they lead too.
std::string objection_on_the_way(const std::string& path, bool is_parent, int links_left, FolderVerdicts& folders) {
    const std::string parent = parent_of(path);
    if (parent == path || parent.empty())
        return {};
    if (folders.count(parent) == 0) {
        std::string verdict = objection_on_the_way(parent, true, links_left, folders);
        folders[parent] = {std::move(verdict), os::real_path(parent)};
    }
    const auto [above, real_parent] = folders[parent];
    const std::string item = normalized(join_path(real_parent, file_name(path)));
    std::string objection = above.empty() ? objection_to_item(item, is_parent) : above;
    const std::string target = objection.empty() && links_left > 0 ? os::read_link(item) : "";
    if (target.empty())
        return objection;
    return objection_on_the_way(is_absolute(target) ? target : join_path(real_parent, target), is_parent,
                                links_left - 1, folders);
}

} // namespace

std::string ordinary_access_to_path(const std::string& host_path) {
    FolderVerdicts folders;
    return objection_on_the_way(host_path, false, most_links, folders);
}

Trust::Trust(const Disk& disk, const Host& host) : disk_(disk), host_(host), applies_(host.elevated && !host.offline) {
    if (!applies_ || !host.windows)
        return;
    folders_ = {windows_directory(host)};
    for (const char* name : {"PROGRAMFILES", "PROGRAMFILES(X86)", "ProgramFiles(x86)", "PROGRAMW6432"})
        if (const auto folder = host.variable(name))
            folders_.push_back(*folder);
}

void Trust::vouch_for_file(const std::string& path) {
    if (const FileInfo info = disk_.status(path); info.exists())
        files_.push_back(info.id);
}

bool Trust::is_vouched_for(const std::string& path) const {
    return !files_.empty() && has(files_, disk_.status(path).id);
}

std::string Trust::objection_by_place(const std::string& path) const {
    const std::string real = disk_.real_path(path);
    const auto user_writable = {"Temp",
                                "Tasks",
                                "tracing",
                                "debug\\WIA",
                                "Registration\\CRMLog",
                                "System32\\Tasks",
                                "System32\\spool",
                                "System32\\FxsTmp",
                                "System32\\com\\dmp",
                                "System32\\Microsoft\\Crypto",
                                "SysWOW64\\Tasks",
                                "SysWOW64\\FxsTmp",
                                "SysWOW64\\com\\dmp"};
    for (const char* part : user_writable)
        if (const std::string folder = join_path(windows_directory(host_), part); is_within(real, folder))
            return format("ordinary users can write in {}", folder);
    const bool beside_us = same_path(parent_of(real), parent_of(os::to_windows_path(os::executable_path())));
    if (beside_us || any_of(folders_, [&](const std::string& folder) { return is_within(real, folder); }))
        return {};
    return format("{} is outside the folders that only administrators can write", parent_of(real));
}

std::string Trust::objection_to_path(const std::string& path) {
    if (!applies_ || is_vouched_for(path))
        return {};
    const auto [found, is_new] = verdicts_.try_emplace(path);
    if (is_new)
        found->second =
            host_.windows ? objection_by_place(path) : objection_on_the_way(path, false, most_links, folder_verdicts_);
    return found->second;
}

std::string Trust::objection_to_library(const std::string& path, Linker& linker) {
    if (!applies_ || is_vouched_for(path))
        return {};
    std::string objection = objection_to_path(path);
    for (const std::string& file : linker.dependencies(path).files)
        if (const std::string reason = objection.empty() ? objection_to_path(file) : ""; !reason.empty())
            objection = format("it loads {}, and {}", file_name(file), reason);
    return objection;
}

} // namespace icd
