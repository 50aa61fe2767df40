#include "repair/edits.h"

#include "base/errors.h"
#include "base/log.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "model/entry_source.h"
#include "os/changes.h"
#include "os/files.h"
#include "os/registry.h"
#include "os/system.h"

#include <set>

namespace icd {
namespace {

ItemState read_registry_item(const Edit& edit, const std::string& name) {
    if (edit.before.kind == ItemState::Key || edit.after.kind == ItemState::Key)
        return {os::read_key(edit.path()) ? ItemState::Key : ItemState::Absent};
    for (const RegistryValue& value : os::read_key(edit.place).value_or(std::vector<RegistryValue>()))
        if (same_ignoring_case(value.name, name))
            return {ItemState::Value, value.data, value.type};
    return {};
}

ItemState read_item(const Edit& edit, const std::string& name) {
    if (edit.in_registry())
        return read_registry_item(edit, name);
    const std::string path = join_path(edit.place, name);
    const FileInfo info = os::known_link_status(path);
    if (info.kind == FileKind::Absent || info.kind == FileKind::Link)
        return info.exists() ? ItemState{ItemState::Link, os::read_link(path)} : ItemState();
    const bool is_compared = edit.before.kind != ItemState::Other || edit.kind == Edit::Replace;
    const auto bytes = is_compared && info.kind == FileKind::Regular && info.size <= largest_entry
                           ? os::read_file(path, largest_entry + 1)
                           : std::nullopt;
    return {bytes                              ? ItemState::File
            : info.kind == FileKind::Directory ? ItemState::Directory
                                               : ItemState::Other,
            bytes.value_or(""),
            info.mode & 07777,
            info.owner,
            info.group,
            os::read_attributes(path)};
}

/// Those that people and their tools set. The system may change a label at any time.
Attributes users_attributes(const ItemState& state) {
    Attributes found;
    for (const auto& [name, value] : state.attributes.value_or(Attributes()))
        if (starts_with(name, "user."))
            found[name] = value;
    return found;
}

bool fits(const Edit& edit, const ItemState& found, const ItemState& expected) {
    // A file that could not be read has no bytes to compare.
    if (expected.kind == ItemState::Other && found.kind == ItemState::File)
        return edit.kind == Edit::Rename || found.mode == expected.mode;
    const bool mode_matters = edit.kind == Edit::SetMode || expected.kind == ItemState::Value ||
                              (expected.kind == ItemState::File && os::family() == os::Family::Linux);
    if (edit.kind == Edit::Replace && expected.kind == ItemState::File &&
        users_attributes(found) != users_attributes(expected))
        return false;
    return found.kind == expected.kind && found.bytes == expected.bytes &&
           (!mode_matters || found.mode == expected.mode);
}

/// Windows takes pocl.ICD and pocl.icd for one file.
bool changes_only_case(const Edit& edit) {
    return os::family() != os::Family::Linux && same_ignoring_case(edit.name, edit.new_name);
}

template <class Read>
bool is_ready(const Edit& edit, Read read) {
    return fits(edit, read(edit.name), edit.before) &&
           (edit.kind != Edit::Rename || changes_only_case(edit) || read(edit.new_name).kind == ItemState::Absent);
}

void replace_in_registry(const Edit& edit) {
    if (edit.after.kind == ItemState::Key)
        os::create_key(edit.path());
    else if (edit.before.kind == ItemState::Key)
        os::remove_key(edit.path());
    else if (edit.after.kind == ItemState::Value)
        os::write_value(edit.place, {edit.name, edit.after.mode, edit.after.bytes});
    else
        os::remove_value(edit.place, edit.name);
}

void write_item(const std::string& path, const ItemState& state) {
    const os::Metadata metadata{state.mode, state.owner, state.group, state.attributes};
    if (state.kind == ItemState::File)
        os::write_file(path, state.bytes, metadata);
    else
        os::write_link(path, state.bytes, metadata);
}

void replace_on_disk(const Edit& edit) {
    const ItemState& after = edit.after;
    if (after.kind == ItemState::File || after.kind == ItemState::Link)
        write_item(edit.path(), after);
    else if (after.kind == ItemState::Directory)
        os::make_directory(edit.path(), after.mode);
    else if (edit.before.kind != ItemState::Directory ||
             os::list_directory(edit.path(), 1).value_or(std::vector<DirectoryItem>()).empty())
        os::remove_item(edit.path()); // A directory that a package has filled since stays.
}

} // namespace

std::vector<Edit> edits_to_write(const std::string& path, const std::string& bytes, const std::string& reason) {
    const std::string real = os::real_path(path); // A profile is often a link into a repository.
    std::vector<Edit> edits;
    for (std::string folder = parent_of(real); os::known_link_status(folder).kind == FileKind::Absent;
         folder = parent_of(folder))
        edits.insert(
            edits.begin(),
            {Edit::Replace, parent_of(folder), file_name(folder), {}, {ItemState::Directory, "", 0755}, "", reason});
    Edit edit{Edit::Replace, parent_of(real), file_name(real), {}, {}, "", reason};
    edit.before = read_item(edit, edit.name);
    if ((edit.before.kind != ItemState::Absent && edit.before.kind != ItemState::File) || bytes.size() > largest_entry)
        throw Failure(format("{} is not a file of at most {}", real, byte_size(largest_entry)));
    if (os::status(real).names > 1)
        throw Failure(format("{} has several hard links, and replacing it would part them", real));
    edit.after = edit.before.kind == ItemState::File ? edit.before : ItemState{ItemState::File, "", 0644};
    edit.after.bytes = bytes;
    if (edit.before.bytes != bytes)
        edits.push_back(edit);
    return edits;
}

bool is_ready_for(const Edit& edit) {
    return is_ready(edit, [&](const std::string& name) { return read_item(edit, name); });
}

void prove_reversible(const Edit& edit) {
    const ItemState& old = edit.before;
    if (edit.kind != Edit::Replace || (old.kind != ItemState::File && old.kind != ItemState::Link) ||
        os::family() != os::Family::Linux)
        return;
    const std::string copy = join_path(edit.place, os::new_temporary_name());
    write_item(copy, old);
    const FileInfo made = os::link_status(copy);
    const bool is_alike =
        made.owner == old.owner && made.group == old.group && os::read_attributes(copy) == old.attributes;
    os::remove_item(copy);
    if (!is_alike)
        throw ItemRefused(format("undo could not give {} its owner and attributes back", edit.path()));
}

void apply_edit(const Edit& edit) {
    if (!is_ready_for(edit))
        throw Failure(format("{} changed while icd-doctor was working", edit.path()));
    log_line("editing " + edit.path());
    if (edit.in_registry())
        replace_in_registry(edit);
    else if (edit.kind == Edit::Rename)
        os::rename_item(edit.path(), edit.new_name);
    else if (edit.kind == Edit::SetMode)
        os::set_mode(edit.path(), edit.after.mode);
    else
        replace_on_disk(edit);
}

void reverse_what_was_made(const std::vector<Edit>& edits) {
    std::set<std::string> folders;
    for (const Edit& edit : edits)
        if (!edit.in_registry() && folders.insert(edit.place).second)
            os::remove_temporary_files(edit.place);
    for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit)
        if (is_ready_for(edit->reversed()))
            apply_edit(edit->reversed());
}

std::vector<Edit> reversal_of(const std::vector<Edit>& edits) {
    std::map<std::pair<std::string, std::string>, ItemState> supposed;
    std::vector<Edit> reversal;
    for (auto made = edits.rbegin(); made != edits.rend(); ++made) {
        const Edit edit = made->reversed();
        const auto read = [&](const std::string& name) {
            const auto found = supposed.find({edit.place, name});
            return found == supposed.end() ? read_item(edit, name) : found->second;
        };
        if (!is_ready(edit, read) && is_ready(*made, read)) // Someone has put it back already.
            continue;
        if (!is_ready(edit, read))
            throw Failure(
                format("{} has been changed since that fix, and undo would lose the change. Nothing was undone.",
                       fits(edit, read(edit.name), edit.before) ? made->path() : edit.path()));
        const auto stays = [&](const DirectoryItem& item) {
            const auto found = supposed.find({edit.path(), item.name});
            return found == supposed.end() || found->second.kind != ItemState::Absent;
        };
        if (edit.before.kind == ItemState::Directory && edit.after.kind == ItemState::Absent &&
            any_of(os::list_directory(edit.path()).value_or(std::vector<DirectoryItem>()), stays))
            continue;
        supposed[{edit.place, edit.name}] = edit.kind == Edit::Rename ? ItemState() : edit.after;
        if (edit.kind == Edit::Rename)
            supposed[{edit.place, edit.new_name}] = edit.after;
        reversal.push_back(edit);
    }
    return reversal;
}

} // namespace icd
