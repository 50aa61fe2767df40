#include "probe/file_search.h"

#include "base/paths.h"
#include "base/progress.h"
#include "base/ranges.h"
#include "os/files.h"
#include "os/ownership.h"
#include "probe/packages.h"
#include "query/entries.h"

namespace icd {
namespace {

constexpr size_t most_searches = 16;
constexpr size_t most_files_named = 3;

/// The path is followed as the kernel follows it, so a folder before a `..` must exist too.
std::string first_missing_part(const std::string& path) {
    std::string start = "/";
    for (const std::string& part : path_parts(path))
        if (start = join_path(start, part); os::status(start).kind == FileKind::Absent)
            return start;
    return {};
}

void find_below(const std::string& folder, int depth, const std::string& name, size_t& items_left, Strings& found) {
    if (const std::string path = join_path(folder, name); os::status(path).kind == FileKind::Regular)
        add_once(found, path);
    if (depth == 0)
        return;
    const std::vector<DirectoryItem> items = os::items_if_readable(folder, items_left);
    items_left -= std::min(items_left, items.size());
    for (const DirectoryItem& item : items)
        if (item.kind == FileKind::Directory && item.name != "stubs") // CUDA's stubs are only for linking.
            find_below(join_path(folder, item.name), depth - 1, name, items_left, found);
}

/// Beside the driver, in the tree that holds its entry, and in the installed packages' lists.
Strings copies_of(const Facts& facts, const std::string& file, const Driver* driver) {
    const std::string name = file_name(file);
    Strings copies;
    size_t items_left = 30'000;
    if (driver) {
        const std::string folder = parent_of(driver->real_path);
        find_below(folder, 2, name, items_left, copies);
        if (path_parts(folder).size() > 2 && !is_within(folder, "/usr/lib"))
            find_below(parent_of(folder), 2, name, items_left, copies);
        if (const EntrySource* source = source_of(facts, registration_of(facts, *driver));
            source && !source->prefix().empty())
            find_below(source->prefix(), 4, name, items_left, copies);
    }
    // Many packages have a "config" or a "control", so only a library is known by its name alone.
    const std::string ending = "/" + (contains(name, ".so") ? name : join_path(file_name(parent_of(file)), name));
    for (const std::string& path : packaged_files_called(facts, name))
        if (ends_with(path, ending) && os::status(path).kind == FileKind::Regular && !contains(path, "/stubs/"))
            add_once(copies, path);
    // Root must not be advised to load from where a user can write.
    erase_where(copies,
                [&](const std::string& path) { return facts.process.elevated && os::UserAccess().to_replace(path); });
    copies.resize(std::min(copies.size(), most_files_named));
    return copies;
}

/// As gfx900-amdgcn-mesa-mesa3d.bc is to gfx1031-amdgcn-mesa-mesa3d.bc. Libraries differ so by version alone.
Strings siblings_for_other_gpus(const std::string& path) {
    const Strings wanted = words(file_name(path), "-_.");
    Strings siblings;
    for (const DirectoryItem& item : os::items_if_readable(parent_of(path), 4096)) {
        const Strings parts = words(item.name, "-_.");
        if (parts.size() != wanted.size() || wanted.size() < 2 || contains(item.name, ".so"))
            continue;
        const auto [own, other] = std::mismatch(wanted.begin(), wanted.end(), parts.begin());
        const bool is_a_gpus_name =
            own != wanted.end() && own->size() > 1 && own->find_first_of("0123456789") != std::string::npos;
        if (is_a_gpus_name && std::equal(own + 1, wanted.end(), other + 1))
            siblings.push_back(item.name);
    }
    std::sort(siblings.begin(), siblings.end());
    siblings.resize(siblings.size() < 2 ? 0 : std::min(siblings.size(), most_files_named));
    return siblings;
}

} // namespace

void look_up_file(Facts& facts, const std::string& file, const Driver* driver) {
    if (file.empty() || facts.host.offline || facts.searches.count(file) > 0 || facts.searches.size() >= most_searches)
        return;
    const Activity activity("Looking for " + file_name(file));
    ask_for_owner(facts, file);
    FileSearch& search = facts.searches[file];
    if (facts.host.windows || (is_absolute(file) && os::status(file).exists()))
        return;
    search.copies = copies_of(facts, file, driver);
    if (!is_absolute(file))
        return;
    search.first_missing = first_missing_part(file);
    search.siblings = siblings_for_other_gpus(file);
}

} // namespace icd
