#include "discover/precautions.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/vendors.h"
#include "os/child_rights.h"
#include "os/files.h"
#include "os/rights.h"

namespace icd {
namespace {

/// A driver opens its own parts from its folder or its environment, so vouching for it covers those.
Strings covered_by_vouching(SystemView& view, const std::string& path) {
    const std::string real = view.disk.real_path(path);
    Strings covered = mapped(view.linker->dependencies(path).files,
                             [&](const std::string& file) { return view.disk.real_path(file); });
    covered.push_back(real);
    const std::string prefix = view.prefix_holding(real);
    const std::string folder = prefix.empty() ? parent_of(real) : prefix;
    const bool is_everyones = (view.disk.status(folder).mode & sticky_bit) != 0;
    if (!is_everyones && os::UserAccess().to_replace(real))
        covered.push_back(folder);
    return covered;
}

/// Takes the folders that a user can write off a search path, and returns them.
std::vector<OpenFolder> close_search_path(SystemView& view, const std::string& name, const Strings& items,
                                          Precautions& precautions) {
    Strings kept;
    std::vector<OpenFolder> dropped;
    for (const std::string& item : items) {
        const std::string folder = view.disk.real_path(view.absolute(item));
        const bool is_vouched = any_of(precautions.vouched, [&](const std::string& vouched) {
            return is_within(folder, vouched) || parent_of(vouched) == folder;
        });
        const auto exposure = contains(item, "$") ? Exposure{Exposure::UnknownToken, name, item}
                                                  : view.trust.exposure_of_search_folder(folder);
        if (exposure && !is_vouched)
            dropped.push_back({item, *exposure, name});
        else
            kept.push_back(item.empty() ? "." : item);
    }
    if (!dropped.empty())
        precautions.environment[name] = kept.empty() ? std::nullopt : std::optional(join(kept, ":"));
    return dropped;
}

/// Takes the libraries that a user can change off a list of those to preload. The gate would stop every probe at them.
void close_library_list(SystemView& view, const std::string& name, Precautions& precautions) {
    const Strings items = words(view.process.variable(name).value_or(""), name == "LD_PRELOAD" ? ": " : ":");
    Strings kept;
    for (const std::string& item : items) {
        const std::string path = has_separator(item) ? view.absolute(item) : view.find(item).path;
        const bool is_vouched = any_of(precautions.vouched, [&](const std::string& vouched) {
            return is_within(view.disk.real_path(path), vouched);
        });
        if (const auto distrust = is_absolute(path) && !is_vouched ? view.trust.distrust_of_path(path) : std::nullopt)
            precautions.dropped_library_folders.push_back({item, distrust->exposure, name});
        else
            kept.push_back(item);
    }
    if (kept.size() < items.size())
        precautions.environment[name] = kept.empty() ? std::nullopt : std::optional(join(kept, ":"));
}

/// Who probes where there is no gate: the sudo caller, or else `nobody`, with the groups of the GPUs' nodes.
std::optional<Account> find_substitute(const Facts& facts) {
    Account account = facts.process.caller.value_or(Account{"nobody", "", os::nobody, os::nobody, {}});
    for (const Gpu& gpu : facts.hardware.gpus)
        for (const DeviceNode& node : gpu.nodes)
            if (node.exists && node.group != 0 && !node.group_is_unmapped)
                add_once(account.groups, node.group);
    return os::can_become(account) ? std::optional(account) : std::nullopt;
}

/// A cache that root makes in a user's home takes that user's devices away, and what a user puts there would be run.
void keep_caches_private(SystemView& view, Precautions& precautions) {
    const auto is_anothers = [&](const std::string& name) {
        const std::string path = view.process.variable(name).value_or("");
        const std::string existing = path.empty() ? path : os::nearest_existing(view.absolute(path));
        return view.disk.status(existing).owner != 0;
    };
    if (is_anothers("HOME"))
        precautions.environment["HOME"] = view.process.user.home;
    for (const std::string& name : cache_variables())
        if (is_anothers(name))
            precautions.environment[name] = std::nullopt;
}

} // namespace

Precautions find_precautions(SystemView& view, const Facts& facts) {
    const Process& process = view.process;
    Precautions precautions;
    if (!process.elevated || view.host.windows)
        return precautions;
    Strings libraries = mapped(facts.drivers, [](const Driver& driver) { return driver.path(); });
    append(libraries, mapped(facts.loaders, [](const Loader& loader) { return loader.path(); }));
    for (const std::string& path : libraries)
        if (view.trust.is_vouched_for(path))
            append(precautions.vouched, covered_by_vouching(view, path));
    keep_caches_private(view, precautions);
    precautions.dropped_library_folders =
        close_search_path(view, "LD_LIBRARY_PATH", library_path_items(process), precautions);
    for (const char* name : {"LD_PRELOAD", "LD_AUDIT"})
        close_library_list(view, name, precautions);
    for (const char* name : {"PATH", "GCONV_PATH"})
        if (const auto folders = process.variable(name))
            close_search_path(view, name, split(*folders, ':'), precautions);
    precautions.lacks_gate = !os::can_guard_children() && os::has_ordinary_users();
    if (precautions.lacks_gate)
        precautions.substitute = find_substitute(facts);
    // A relative path in a loader's variable must keep its meaning.
    const bool is_needed = any_of(facts.sources, [&](const EntrySource& source) {
        return !source.variable.empty() && !is_absolute(process.variable(source.variable).value_or(""));
    });
    precautions.leave_directory = !is_needed && view.trust.exposure_of_search_folder(process.directory);
    return precautions;
}

} // namespace icd
