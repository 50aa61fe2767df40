#include "discover/entry_sources.h"

#include "base/errors.h"
#include "base/log.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "discover/entries.h"
#include "os/changes.h"
#include "os/files.h"
#include "os/read_failures.h"

namespace icd {
namespace {

constexpr unsigned others_enter = 0001;
constexpr unsigned others_list = 0005;

void judge_access(const SystemView& view, EntrySource& source) {
    const std::string parent = parent_of(source.path);
    const Strings own = file_name(parent) == "OpenCL" ? Strings{parent, source.path} : Strings{source.path};
    const bool reachable = !any_of(ancestors_of(own.front()), [&](const std::string& folder) {
        const FileInfo info = view.disk.status(folder);
        return parent_of(folder) != folder && info.exists() && (info.mode & others_enter) == 0;
    });
    // A user's own directory is theirs to keep private.
    const bool for_everyone = view.host.offline || source.state.info.owner == 0 || starts_with(source.path, "/etc/");
    const bool from_mktemp = (source.state.info.mode & 0077) == 0 && (view.disk.status(parent).mode & sticky_bit) != 0;
    source.state.shared = !view.host.windows && reachable && for_everyone && !from_mktemp;
    for (const std::string& folder : source.state.shared ? own : Strings()) {
        const FileInfo info = view.disk.status(folder);
        const unsigned wanted = folder == source.path ? others_list : others_enter;
        if (info.kind == FileKind::Directory && (info.mode & wanted) != wanted)
            source.state.closed.push_back({view.disk.real_path(folder), info.mode});
    }
    for (std::string at = source.real_path; os::link_status(at).kind == FileKind::Absent && parent_of(at) != at;
         at = parent_of(at))
        source.state.missing_parents.insert(source.state.missing_parents.begin(), at);
    source.state.writable = view.host.offline || (os::can_write(os::nearest_existing(source.real_path)) &&
                                                  os::pin_of(source.real_path) != Pin::Immutable);
    source.state.read_only = !source.state.writable && os::volume_of(source.real_path).read_only;
}

void read_entries(SystemView& view, EntrySource& source) {
    // Loaders ignore the other files, so only a flood of those counts against the limit.
    const auto items = view.disk.list(source.path, 4 * most_entries);
    if (source.state.info.kind == FileKind::Absent)
        source.state.dangling_link = view.disk.read_link(source.path);
    source.state.listable = items || (source.state.info.kind == FileKind::Absent && source.state.dangling_link.empty());
    if (!items)
        return;
    const std::string suffix = source.reading.holds_layers ? ".lay" : ".icd";
    const bool too_many = items->size() >= 4 * most_entries || count_where(*items, [&](const DirectoryItem& item) {
                                                                   return ends_with(item.name, suffix);
                                                               }) > most_entries;
    if (too_many && source.role.stray)
        return;
    if (too_many)
        throw Failure(format("{} has more than {} entries, which is icd-doctor's limit. A healthy one has a handful.",
                             source.path, most_entries));
    for (const DirectoryItem& item : *items) {
        const Entry::Naming naming = naming_of(item.name, suffix);
        source.state.names.push_back(item.name);
        if (os::is_temporary_name(item.name))
            source.state.has_temporary_file = true;
        else if (item.name == isolate_marker || item.name == isolate_lock)
            source.role.made_by_isolate = true;
        else if (naming == Entry::Read || naming == Entry::SuffixOnly ||
                 (item.kind != FileKind::Directory && !ends_with(item.name, set_aside_suffix) &&
                  !matches(item.name, "lib*.so*")))
            source.entries.push_back(read_entry_file(view, source, join_path(source.path, item.name), naming));
    }
    // A README is no entry, nor is a second name for one. But a file that names a driver was meant as one.
    erase_where(source.entries, [&](const Entry& entry) {
        const bool names_one = any_of(entry.targets, [](const Target& t) {
            return t.library.kind == Library::Layer || t.library.kind == Library::Driver;
        });
        const bool alias = entry.item.kind == FileKind::Link && !has_separator(entry.link_target);
        return entry.naming == Entry::Ignored && (alias || (!contains(lower(entry.name), suffix) && !names_one));
    });
    if (source.reading.holds_layers)
        std::sort(source.entries.begin(), source.entries.end(),
                  [](const Entry& a, const Entry& b) { return a.name < b.name; });
}

Strings entries_in_package(const std::string& file_list) {
    // Nearly all lists have none, and splitting them would take longer than the rest of discovery.
    Strings lines = contains(file_list, ".icd") ? words(file_list, "\n") : Strings();
    erase_where(lines, [](const std::string& line) { return !ends_with(line, ".icd"); });
    return lines;
}

bool is_owned_by_a_package(const SystemView& view, const std::string& path, std::optional<std::string>& lists) {
    if (!lists) {
        lists.emplace();
        for (const char* pattern : {"/var/lib/dpkg/info/*.list", "/var/lib/pacman/local/*/files"})
            for (const std::string& file : view.disk.expand(pattern))
                for (const std::string& entry : entries_in_package(view.disk.text(file)))
                    *lists += format("\n/{}\n", trim(entry, "/"));
    }
    return contains(*lists, format("\n{}\n", path));
}

} // namespace

size_t add_directory_source(SystemView& view, Facts& facts, const std::string& path, const EntrySource& traits) {
    const std::string real = view.disk.real_path(path);
    EntrySource source = traits;
    source.path = normalized(path);
    // Cygwin takes Windows' spelling too, and the two builds share one journal.
    source.real_path = view.disk.is_image() ? view.disk.host_path(real) : real;
    for (size_t i = 0; i < facts.sources.size(); ++i)
        if (facts.sources[i].kind == EntrySource::Directory && same_path(facts.sources[i].real_path, source.real_path))
            return i;
    source.state.info = view.disk.status(path);
    if (!view.host.windows)
        source.distrust = view.trust.distrust_of_path(path);
    judge_access(view, source);
    const os::ReadWatch watch;
    try {
        read_entries(view, source);
    } catch (const ReadError&) {
        source.state.read_failure = watch.failure();
        source.state.listable = false;
    }
    log_line(format("read {}: {}", source.path, counted(source.entries.size(), "entry", "entries")));
    facts.sources.push_back(std::move(source));
    return facts.sources.size() - 1;
}

size_t add_list_source(SystemView& view, Facts& facts, const std::string& variable, const Strings& names,
                       const EntrySource& traits) {
    for (size_t i = 0; i < facts.sources.size(); ++i)
        if (facts.sources[i].kind == EntrySource::List && facts.sources[i].path == variable &&
            facts.sources[i].reading.cygwin.has_value() == traits.reading.cygwin.has_value())
            return i;
    if (names.size() > most_entries)
        throw Failure(format("{} has more than {} items, which is icd-doctor's limit.", variable, most_entries));
    EntrySource source = traits;
    source.kind = EntrySource::List;
    source.path = source.variable = variable;
    for (const std::string& name : names) {
        const bool entry_file = variable == "OCL_ICD_VENDORS" && ends_with(name, ".icd");
        source.entries.push_back(entry_file ? read_entry_file(view, source, name, Entry::Read)
                                            : read_listed_name(view, source, name));
    }
    facts.sources.push_back(std::move(source));
    return facts.sources.size() - 1;
}

void add_stray_sources(SystemView& view, Facts& facts) {
    if (view.host.windows)
        return;
    if (view.request.search_only)
        return;
    Strings patterns =
        words("/etc /usr/share /usr/etc /usr/local/etc /usr/local/share /run/opengl-driver/etc /opt/*/etc "
              "/usr/lib/*-linux-*/GL/* /run/host/etc");
    if (const auto conda = view.process.variable("CONDA_PREFIX"))
        patterns.push_back(join_path(*conda, "etc"));
    EntrySource stray;
    stray.role.stray = true;
    for (const std::string& pattern : patterns)
        for (const std::string& directory : view.disk.expand(join_path(pattern, "OpenCL/vendors")))
            add_directory_source(view, facts, directory, stray);
}

void mark_packaged_duplicates(const SystemView& view, Facts& facts) {
    std::optional<std::string> package_lists;
    for (EntrySource& source : facts.sources) {
        std::map<FileId, std::vector<Entry*>> by_library;
        for (Entry& entry : source.entries)
            if (source.role.editable && !view.host.windows && entry.naming == Entry::Read && !entry.targets.empty() &&
                entry.targets[0].library.is_binary())
                by_library[entry.targets[0].library.id].push_back(&entry);
        for (const auto& [library, entries] : by_library)
            for (Entry* entry : entries)
                entry->packaged = entries.size() > 1 && is_owned_by_a_package(view, entry->path, package_lists);
    }
}

} // namespace icd
