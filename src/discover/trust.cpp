#include "discover/trust.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "os/files.h"
#include "os/system.h"

namespace icd {

Trust::Trust(const Disk& disk, const Host& host, const Process& process)
    : disk_(disk), host_(host), applies_(process.elevated), windows_(windows_directory(process)) {
    if (!applies_ || !host.windows)
        return;
    folders_ = {windows_};
    for (const char* name : {"ProgramFiles", "ProgramFiles(x86)", "ProgramW6432"})
        if (const auto folder = windows_value_of(process.environment, name))
            folders_.push_back(*folder);
}

void Trust::vouch_for_file(const std::string& path) {
    if (const FileInfo info = disk_.status(path); info.exists())
        files_.push_back(info.id);
}

bool Trust::is_vouched_for(const std::string& path) const {
    return !files_.empty() && has(files_, disk_.status(path).id);
}

std::optional<Exposure> Trust::exposure_on_windows(const std::string& path) const {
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
        if (const std::string folder = join_path(windows_, part); is_within(real, folder))
            return Exposure{Exposure::InUsersFolder, folder};
    if (any_of(folders_, [&](const std::string& folder) { return is_within(real, folder); }))
        return std::nullopt;
    return Exposure{Exposure::OutsideProtectedFolders, parent_of(real)};
}

std::optional<Distrust> Trust::distrust_of_path(const std::string& path) {
    if (!applies_ || is_vouched_for(path))
        return std::nullopt;
    const auto [found, is_new] = verdicts_.try_emplace(path);
    if (is_new)
        found->second = host_.windows ? exposure_on_windows(path) : access_.to_replace(path);
    const std::optional<Exposure>& exposure = found->second;
    return exposure ? std::optional(Distrust{*exposure}) : std::nullopt;
}

std::optional<Distrust> Trust::distrust_of_library(const std::string& path, Linker& linker) {
    if (!applies_ || is_vouched_for(path))
        return std::nullopt;
    if (auto own = distrust_of_path(path))
        return own;
    const Dependencies& needs = linker.dependencies(path);
    for (const std::string& file : needs.files)
        if (const auto distrust = distrust_of_path(file))
            return Distrust{distrust->exposure, Distrust::Dependency, file};
    for (const std::string& folder : needs.own_folders)
        if (const auto exposure = exposure_of_search_folder(folder))
            return Distrust{*exposure, Distrust::SearchFolder, folder};
    return needs.unclear ? std::optional(Distrust{*needs.unclear}) : std::nullopt;
}

std::optional<Exposure> Trust::exposure_of_tree(const std::string& path, int depth) {
    auto exposure = access_.to_replace(path);
    for (const DirectoryItem& item : depth > 0 ? disk_.items(path, 4096) : std::vector<DirectoryItem>())
        if (!exposure)
            exposure = exposure_of_tree(join_path(path, item.name), depth - 1);
    return exposure;
}

std::optional<Exposure> Trust::exposure_of_search_folder(const std::string& folder) {
    const auto [found, is_new] = search_verdicts_.try_emplace(folder);
    std::optional<Exposure>& exposure = found->second;
    if (!applies_ || host_.windows || !is_new)
        return exposure;
    exposure = access_.to_add_to(folder);
    // glibc looks in these first: in glibc-hwcaps since 2.33, and in the others until 2.36.
    for (const std::string& name : words("glibc-hwcaps tls x86_64 haswell xeon_phi avx512_1 i686 sse2 aarch64 atomics"))
        if (const std::string path = join_path(folder, name);
            !exposure && disk_.link_status(path).kind != FileKind::Absent)
            exposure = exposure_of_tree(path, 4);
    return exposure;
}

} // namespace icd
