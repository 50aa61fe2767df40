#include "repair/isolation.h"

#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "model/queries.h"
#include "os/changes.h"
#include "os/files.h"
#include "os/scratch.h"
#include "os/system.h"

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
    return as_loaders_read_it(facts, ambiguous && !has_separator(driver.lasting_name) ? driver.real_path
                                                                                      : driver.lasting_name);
}

std::string manifest_of(const Files& files) {
    std::string text;
    for (const auto& [name, content] : files)
        text += format("{}\t{}", name, content);
    return text;
}

/// Returns what is there now.
Strings refuse_if_not_ours(const std::string& directory, const std::string& manifest) {
    const FileKind kind = os::status(directory).kind;
    const auto items = os::list_directory(directory);
    if (kind != FileKind::Absent && !items)
        throw Failure(
            format("{} {}", directory,
                   kind == FileKind::Directory || kind == FileKind::Denied ? "cannot be read" : "is not a directory"));
    Strings names;
    for (const DirectoryItem& item : items.value_or(std::vector<DirectoryItem>())) {
        if (item.name == isolate_marker || item.name == os::temporary_name)
            continue;
        const std::string content = os::read_file(join_path(directory, item.name), largest_entry).value_or("");
        if (item.kind != FileKind::Regular || !ends_with(content, "\n") ||
            !contains("\n" + manifest, format("\n{}\t{}", item.name, content)))
            throw Failure(format("{} holds {}, which isolate did not write. Choose a new or empty directory.",
                                 directory, item.name));
        names.push_back(item.name);
    }
    return names;
}

} // namespace

void write_isolated(const Facts& facts, const std::vector<const Driver*>& drivers, const std::string& directory) {
    const std::string real = os::real_path(os::absolute_path(directory));
    const std::string marker = join_path(real, isolate_marker);
    const std::string old_manifest = os::read_file(marker, 16 << 20).value_or("");
    const Strings old_names = refuse_if_not_ours(real, old_manifest);
    Files files;
    for (const Driver* driver : drivers)
        files[driver->id + ".icd"] = name_to_write(facts, *driver) + "\n";

    os::make_directories(real);
    // The marker covers old and new until the end, so a run that is cut short can be repeated.
    os::write_file(marker, old_manifest + manifest_of(files));
    for (const auto& [name, content] : files)
        os::write_file(join_path(real, name), content);
    for (const std::string& name : old_names)
        if (files.count(name) == 0)
            os::remove_item(join_path(real, name));
    if (!old_manifest.empty())
        os::write_file(marker, manifest_of(files));
}

EnvironmentChanges selection_of(const Facts& facts, const std::string& directory) {
    // NVIDIA's loader needs the final slash, and adds whatever OCL_ICD_FILENAMES names.
    const std::string path = as_loaders_read_it(facts, normalized(os::absolute_path(directory)));
    return {{"OCL_ICD_VENDORS", join_path(path, "")}, {"OCL_ICD_FILENAMES", std::nullopt}};
}

} // namespace icd
