#include "repair/isolation.h"

#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/loader_rules.h"
#include "os/changes.h"
#include "os/files.h"
#include "os/interrupts.h"
#include "os/scratch.h"
#include "os/system.h"
#include "probe/cygwin_loading.h"
#include "query/cygwin.h"
#include "query/loaders.h"

namespace icd {
namespace {

using Files = std::map<std::string, std::string>;

/// Only Cygwin's loader reads such a directory on Windows, so paths are spelled its way.
std::string as_loaders_read_it(const Facts& facts, const std::string& path) {
    const Loader* cygwin = cygwin_loader(facts);
    return !facts.host.windows ? path : (cygwin ? cygwin->cygwin : std::nullopt).value_or(CygwinTree()).to_posix(path);
}

std::string name_to_write(const Facts& facts, const Driver& driver) {
    // Some loader's RPATH could turn a bare name into another copy.
    const bool ambiguous = any_of(facts.drivers, [&](const Driver& other) {
        return &other != &driver && other.native && other.library.soname == driver.library.soname;
    });
    return as_loaders_read_it(
        facts, ambiguous && !has_separator(driver.names.lasting_name) ? driver.real_path : driver.names.lasting_name);
}

std::string summary_of(const std::string& name, const std::string& content) {
    return ends_with(name, ".dll") ? counted(content.size(), "byte") + "\n" : content;
}

Files files_for(const Facts& facts, const Driver& driver, const std::string& directory) {
    if (!needs_bridge(driver))
        return {{driver.id + ".icd", name_to_write(facts, driver) + "\n"}};
    PrivateBridge bridge = private_bridge_for(driver);
    bridge.files[driver.id + ".icd"] = as_loaders_read_it(facts, join_path(directory, bridge.library_name)) + "\n";
    return bridge.files;
}

std::string manifest_of(const Files& files) {
    std::string text;
    for (const auto& [name, content] : files)
        text += format("{}\t{}", name, summary_of(name, content));
    return text;
}

/// NFS and FUSE keep a file that was replaced while some process had it open.
bool is_kept_by_the_file_system(const std::string& name) {
    return starts_with(name, ".nfs") || starts_with(name, ".fuse_hidden");
}

struct Content {
    Files files;
    std::string manifest;
};

/// Throws Failure for anything that isolate did not write.
Content read_own_directory(const std::string& directory) {
    const FileKind kind = os::known_link_status(directory).kind;
    const auto items = os::list_directory(directory);
    if (kind != FileKind::Absent && !items)
        throw Failure(
            format("{} {}", directory,
                   kind == FileKind::Directory || kind == FileKind::Denied ? "cannot be read" : "is not a directory"));
    // Listed before the manifest is read, because another run writes the manifest before the files.
    Content content{{}, os::read_file(join_path(directory, isolate_marker), 16 << 20).value_or("")};
    for (const DirectoryItem& item : items.value_or(std::vector<DirectoryItem>())) {
        if (item.name == isolate_marker || item.name == isolate_lock || os::is_temporary_name(item.name) ||
            is_kept_by_the_file_system(item.name))
            continue;
        const std::string text = os::read_file(join_path(directory, item.name), largest_entry).value_or("");
        if (item.kind != FileKind::Regular || !ends_with(summary_of(item.name, text), "\n") ||
            !contains("\n" + content.manifest, format("\n{}\t{}", item.name, summary_of(item.name, text))))
            throw Failure(format("{} holds {}, which isolate did not write. Choose a new or empty directory.",
                                 directory, item.name));
        content.files[item.name] = text;
    }
    return content;
}

/// Each step is atomic, so runs that write the same files agree even where a lock reaches only one machine.
void replace_content(const std::string& directory, const Content& old, const Files& files) {
    const std::string marker = join_path(directory, isolate_marker);
    // The marker covers old and new until the end, so a run that is cut short can be repeated.
    os::write_file(marker, old.manifest + manifest_of(files));
    for (const auto& [name, text] : files)
        os::write_file(join_path(directory, name), text, {ends_with(name, ".dll") ? 0755U : 0644U});
    for (const auto& [name, text] : old.files)
        if (files.count(name) == 0)
            os::remove_item(join_path(directory, name));
    if (!old.manifest.empty())
        os::write_file(marker, manifest_of(files));
}

} // namespace

void write_isolated(const Facts& facts, const std::vector<const Driver*>& drivers, const std::string& directory) {
    const std::string real = os::real_path(os::absolute_path(directory));
    Files files;
    for (const Driver* driver : drivers)
        files.merge(files_for(facts, *driver, real));
    // Without the lock, a directory that is being rewritten may look like a stranger's.
    if (const bool is_settled = !os::status(join_path(real, isolate_marker)).exists() || !os::can_write(real);
        is_settled && read_own_directory(real).files == files)
        return;

    os::make_directories(real);
    const auto lock = os::wait_for_lock(join_path(real, isolate_lock), 3 * facts.request.timeout, [] {});
    const Content old = read_own_directory(real);
    if (old.files == files)
        return;
    const os::InterruptsHeld held;
    try {
        replace_content(real, old, files);
    } catch (const Failure& failure) {
        throw Failure(format("{}\n{} may be partly rewritten, though each entry is whole. Run isolate again.",
                             failure.what(), real));
    }
}

void write_isolated_in_order(const Facts& facts, const std::vector<const Driver*>& drivers,
                             const std::string& directory) {
    write_isolated(facts, drivers, directory);
    // The file system's order follows no rule, so the entries trade contents once it is known.
    Strings entries = mapped(os::items_if_readable(directory),
                             [&](const DirectoryItem& item) { return join_path(directory, item.name); });
    erase_where(entries, [](const std::string& path) { return !ends_with(path, ".icd"); });
    for (size_t i = 0; i < entries.size(); ++i)
        os::write_scratch_file(entries[i], files_for(facts, *drivers.at(i), directory).at(drivers[i]->id + ".icd"));
}

EnvironmentChanges order_of(const Facts& facts, const std::vector<const Driver*>& drivers) {
    const Loader* loader = facts.host.windows ? cygwin_loader(facts) : default_loader(facts);
    if (!loader || !reads_filenames_variable(loader->traits(), facts.process))
        return {{"OCL_ICD_PLATFORM_SORT", "none"}};
    // It loads these first, and does not load them again for their entries.
    return {{"OCL_ICD_FILENAMES",
             join(mapped(drivers, [&](const Driver* driver) { return name_to_write(facts, *driver); }), ":")}};
}

EnvironmentChanges selection_of(const Facts& facts, const std::string& directory) {
    // NVIDIA's loader needs the final slash, and adds whatever OCL_ICD_FILENAMES names.
    const std::string path = as_loaders_read_it(facts, normalized(os::absolute_path(directory)));
    return {{"OCL_ICD_VENDORS", join_path(path, "")}, {"OCL_ICD_FILENAMES", std::nullopt}};
}

} // namespace icd
