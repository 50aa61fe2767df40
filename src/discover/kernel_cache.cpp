#include "discover/kernel_cache.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "discover/process.h"
#include "os/files.h"
#include "os/read_failures.h"
#include "os/system.h"

namespace icd {
namespace {

/// PoCL files each kernel in a folder named for its hash, and keeps that folder private.
std::string first_root_owned_folder(const std::string& cache) {
    constexpr size_t most_items = 20'000;
    for (const DirectoryItem& item : os::items_if_readable(cache, most_items))
        if (std::string path = join_path(cache, item.name);
            item.kind == FileKind::Directory && os::status(path).owner == 0)
            return path;
    return {};
}

} // namespace

std::optional<KernelCache> inspect_kernel_cache(const SystemView& view, const Vendor& vendor) {
    const Strings variables{std::string(vendor.cache_variable), "XDG_CACHE_HOME", "HOME"};
    if (!vendor.vital_cache || view.host.offline || view.host.windows || view.process.lowered_from)
        return std::nullopt;
    KernelCache cache;
    const std::string* set = first_where(
        variables, [&](const std::string& name) { return !view.process.variable(name).value_or("").empty(); });
    cache.variable = set ? *set : "";
    const std::string base = set ? view.absolute(view.process.variable(*set).value_or("")) : "/tmp";
    cache.directory =
        set == variables.data()
            ? base
            : join_path(base, format("{}{}", cache.variable == "HOME" ? ".cache/" : "", vendor.vital_cache->folder));

    const os::ReadWatch watch;
    const std::string existing = os::nearest_existing(cache.directory);
    if (const auto failure = watch.failure()) {
        cache.obstacle = failure->is_silent_mount() ? KernelCache::SilentMount : KernelCache::Unreadable;
        cache.obstacle_path = failure->path;
        return cache;
    }
    const FileInfo info = os::status(existing);
    const os::Volume volume = os::volume_of(existing);
    // We are still root after a traced program has given that up.
    const bool is_writable = view.process.user.id == os::user_id()
                                 ? os::can_write(existing)
                                 : mode_admits(info, view.process.user.id, view.process.groups);
    if (info.kind != FileKind::Directory || !is_writable) {
        const bool is_roots = info.owner == 0 && is_within(existing, view.process.home()) &&
                              os::status(view.process.home()).owner == view.process.user.id;
        cache.obstacle = info.kind != FileKind::Directory ? KernelCache::NotADirectory
                         : volume.read_only               ? KernelCache::ReadOnly
                         : is_roots                       ? KernelCache::OwnedByRoot
                                                          : KernelCache::NotWritable;
        cache.obstacle_path = existing;
    }
    if (view.process.variable(variables.front()) == "") {
        cache.variable = variables.front();
        cache.obstacle = KernelCache::EmptyVariable;
    }
    cache.exists = existing == cache.directory;
    if (!view.process.elevated && cache.exists && info.owner == view.process.user.id)
        cache.root_owned_folder = first_root_owned_folder(cache.directory);
    if (const auto& caller = view.process.caller) {
        const std::string callers = join_path(caller->home, format(".cache/{}", vendor.vital_cache->folder));
        const std::string theirs = os::nearest_existing(callers);
        cache.root_owned_folder = first_root_owned_folder(callers);
        if (is_within(theirs, join_path(caller->home, ".cache")) && os::status(theirs).owner == 0)
            cache.callers_obstacle = theirs;
    }
    constexpr uint64_t room_for_a_kernel = 1 << 20;
    constexpr size_t longest_safe_path = 800; // PoCL has 1,024 bytes for the path of a file in it.
    if (cache.obstacle == KernelCache::None && cache.directory.size() > longest_safe_path)
        cache.obstacle = KernelCache::LongPath;
    cache.no_exec = volume.no_exec;
    cache.full = volume.free_bytes < room_for_a_kernel;
    cache.no_linker = find_program(view.process, "ld").empty();
    return cache;
}

} // namespace icd
