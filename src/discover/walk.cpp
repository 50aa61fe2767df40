#include "discover/walk.h"

#include "base/log.h"
#include "base/parallel.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "discover/classify.h"
#include "os/process.h"
#include "os/read_failures.h"
#include "os/system.h"

#include <thread>

namespace icd {
namespace {

constexpr size_t most_items_per_place = 100'000;

size_t reading_threads() {
    // On Windows each call waits for something else: a filter driver, a virus scanner, or Wine's server.
    return os::family() == os::Family::Linux ? std::clamp(std::thread::hardware_concurrency(), 1U, 8U) : 8;
}

/// Large trees that hold no driver.
bool is_pruned(const std::string& name) {
    static const Strings patterns = words(".* include share src doc docs man locale python* site-packages "
                                          "dist-packages node_modules pkgs envs firmware modules gconv "
                                          "perl* ruby* jvm gcc gcc-cross debug stubs cmake pkgconfig rustlib go go-* "
                                          "wine systemd udev qt5 qt6 gstreamer-* "
                                          "libreoffice nsight* llvm-* clang R texlive");
    return any_of(patterns, [&](const std::string& pattern) { return matches(name, pattern); });
}

bool may_be_library(const Host& host, const Place& place, const DirectoryItem& item) {
    return (item.kind == FileKind::Regular || item.kind == FileKind::Link) &&
           (host.windows ? matches(item.name, place.only.empty() ? "*.dll" : place.only)
                         : ends_with(item.name, ".so") || contains(item.name, ".so."));
}

/// A link to a neighbour adds nothing.
bool leads_elsewhere(const Disk& disk, const std::string& link) {
    return os::if_readable([&] { return has_separator(disk.read_link(link)); }).value_or(false);
}

} // namespace

std::vector<DriverWalk::Folder> DriverWalk::take_unvisited(std::deque<Folder>& queue, const Place& place,
                                                           const std::string& real_root) {
    constexpr size_t most_at_once = 256;
    std::vector<Folder> batch;
    for (; !queue.empty() && batch.size() < most_at_once; queue.pop_front()) {
        const Folder& folder = queue.front();
        const auto [visit, is_new] = visited_.try_emplace(
            {normalized(real_root + "/" + folder.path.substr(place.path.size())), place.only}, folder.depth);
        if (is_new || visit->second < folder.depth)
            batch.push_back({folder.path, visit->second = folder.depth, is_new});
    }
    return batch;
}

bool DriverWalk::list_tree(const Place& place) {
    size_t budget = most_items_per_place;
    const std::string real_root = view_.disk.real_path(place.path);
    for (std::deque<Folder> queue{{place.path, place.depth}}; !queue.empty() && budget > 0;) {
        std::vector<Folder> batch = take_unvisited(queue, place, real_root);
        // Starting threads pays only where there are many folders, as in the DriverStore.
        parallel_for(batch.size(), batch.size() < 32 ? 1 : reading_threads(),
                     [&](size_t i) { batch[i].items = view_.disk.items(batch[i].path, budget); });
        for (const Folder& folder : batch)
            for (size_t i = 0; i < folder.items.size() && budget > 0; ++i, --budget) {
                const DirectoryItem& item = folder.items[i];
                if (item.kind == FileKind::Directory && folder.depth > 0 && !is_pruned(item.name))
                    queue.push_back({join_path(folder.path, item.name), folder.depth - 1});
                else if (folder.is_new && may_be_library(view_.host, place, item))
                    candidates_.push_back(
                        {join_path(folder.path, item.name), place.found_by, item.kind == FileKind::Link});
            }
        os::throw_if_interrupted();
    }
    return budget > 0;
}

void DriverWalk::list(const std::vector<Place>& places) {
    for (const Place& place : places) {
        if (!list_tree(place))
            cut_short_.push_back(place.path);
        if (place.listed)
            add_once(searched_, place.path);
    }
}

void DriverWalk::add_cached(const Strings& paths) {
    std::map<std::string, bool> walked;
    for (const std::string& path : paths) {
        const auto [directory, is_new] = walked.try_emplace(parent_of(path));
        if (is_new)
            directory->second = visited_.count({view_.disk.real_path(directory->first), ""}) > 0;
        if (!directory->second)
            candidates_.push_back({path, {}});
    }
}

std::vector<Sighting> DriverWalk::finish(Facts& facts) {
    facts.searched = searched_;
    facts.cut_short = cut_short_;
    if (const Strings cached = view_.request.search_only ? Strings() : view_.linker->cached_paths(); !cached.empty()) {
        add_cached(cached);
        facts.searched.insert(facts.searched.begin(), "/etc/ld.so.cache");
    }
    log_line(format("reading {}", counted(candidates_.size(), "file")));
    parallel_for(candidates_.size(), reading_threads(), [&](size_t i) {
        Candidate& file = candidates_[i];
        file.has_entry_point =
            (!file.is_link || leads_elsewhere(view_.disk, file.path)) && has_opencl_entry_point(view_.disk, file.path);
    });
    std::vector<Sighting> files;
    for (const Candidate& file : candidates_)
        if (file.has_entry_point)
            files.push_back({file.path, file.found_by});
    // The file system's order differs from one machine to the next, and ids should not.
    std::stable_sort(files.begin(), files.end(),
                     [](const Sighting& a, const Sighting& b) { return version_less(b.path, a.path); });
    return files;
}

} // namespace icd
