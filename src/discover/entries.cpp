#include "discover/entries.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "discover/bridge.h"
#include "discover/classify.h"
#include "discover/cygwin_paths.h"
#include "formats/icd_text.h"
#include "knowledge/loader_rules.h"
#include "os/files.h"
#include "os/read_failures.h"
#include "query/entries.h"

namespace icd {
namespace {

bool is_name_character(char c) {
    return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/// The name of the variable that begins at `at`, and the length of its whole spelling.
std::pair<std::string, size_t> variable_at(const std::string& text, size_t at) {
    const bool braced = text.compare(at, 2, "${") == 0;
    if (braced || text[at] == '%') {
        const size_t start = at + (braced ? 2 : 1);
        const size_t end = text.find(braced ? '}' : '%', start);
        return {end == std::string::npos ? "" : text.substr(start, end - start), end + 1 - at};
    }
    size_t end = at + 1;
    while (end < text.size() && is_name_character(text[end]))
        ++end;
    return {text.substr(at + 1, end - at - 1), end - at};
}

std::optional<std::string> value_for_expansion(const SystemView& view, const std::string& name) {
    if (name == "HOME" && view.process.caller)
        return view.process.caller->home;
    return view.host.windows ? windows_value_of(view.process.environment, name) : view.process.variable(name);
}

/// A relative path was typed in some directory. These are the likely ones.
Library guess_relative(const SystemView& view, const EntrySource& source, const std::string& name) {
    const std::string home = value_for_expansion(view, "HOME").value_or("/");
    for (const std::string& guess :
         {join_path(source.path, name), name, "/" + name, join_path(home, name), file_name(name)})
        if (Library library = open_name(view, source, guess); library.is_binary()) {
            library.path = contains(library.path, "./") ? view.disk.real_path(library.path) : library.path;
            return library;
        }
    Library missing;
    missing.path = name;
    return missing;
}

void read_targets(SystemView& view, const EntrySource& source, Entry& entry) {
    const std::string first_line = name_read_from(*entry.bytes, LoaderTraits::OclIcd);
    entry.literal = open_name(view, source, first_line);
    // A real file may have any name, however much it looks like a slip.
    const bool exact = entry.literal.is_binary() && first_line == name_read_from(*entry.bytes, LoaderTraits::Khronos) &&
                       entry.bytes->size() <= first_line.size() + 1;
    const IcdText text = exact ? IcdText{{first_line}, {}} : parse_icd_text(*entry.bytes);
    entry.flaws = text.flaws;
    entry.commented_out = text.commented_out;
    if (text.names.size() > most_names_in_an_entry)
        entry.flaws.push_back(Flaw::TooManyNames);
    for (size_t i = 0; i < std::min(text.names.size(), most_names_in_an_entry); ++i)
        add_target(view, source, text.names[i], entry);
}

std::optional<Flaw> flaw_of_kind(const Entry& entry) {
    switch (entry.file.kind) {
    case FileKind::Absent:
        return Flaw::DanglingLink;
    case FileKind::Directory:
        return Flaw::Directory;
    case FileKind::Fifo:
        return Flaw::Fifo;
    case FileKind::Special:
        return Flaw::DeviceOrSocket;
    default:
        return entry.file.size > largest_entry ? std::optional(Flaw::Oversized) : std::nullopt;
    }
}

void read_link_of(const SystemView& view, Entry& entry) {
    entry.link_target = view.disk.read_link(entry.path);
    const std::string folder = parent_of(entry.path);
    const std::string target =
        is_absolute(entry.link_target) ? entry.link_target : join_path(folder, entry.link_target);
    if (view.disk.status(parent_of(target)).id == view.disk.status(folder).id)
        entry.alias_of = file_name(target);
}

/// A loader opens the first line of a file of any size, and whatever a NUL cuts off does not matter to it.
std::optional<Distrust> distrust_of_first_line(SystemView& view, const EntrySource& source, const Entry& entry) {
    if (entry.bytes || entry.file.kind != FileKind::Regular)
        return view.distrust_of(entry.literal);
    const std::string start = view.disk.read(entry.path, largest_entry).value_or("");
    return view.distrust_of(open_name(view, source, name_read_from(start, LoaderTraits::OclIcd)));
}

void read_content(SystemView& view, const EntrySource& source, Entry& entry) {
    std::string path = entry.path;
    if (entry.item.kind == FileKind::Link)
        read_link_of(view, entry);
    if (entry.item.kind == FileKind::Link && source.reading.cygwin) {
        path = resolve_in_cygwin(view, *source.reading.cygwin, path);
        entry.file = view.disk.status(path);
    }
    if (entry.file.kind == FileKind::Regular && entry.file.size <= largest_entry) {
        const auto bytes = view.disk.read(path, largest_entry + 1);
        if (bytes && bytes->size() != entry.file.size)
            os::fail_to_read({path, "it changed as it was read", ""});
        entry.bytes = bytes;
    }
    if (source.reading.cygwin && matches(entry.name, "*.icd.lnk")) {
        entry.naming = Entry::Opaque;
    } else if (classify(view.disk, path).is_binary()) {
        entry.flaws.push_back(Flaw::LibraryForName);
        if (entry.item.kind == FileKind::Link) {
            add_target(view, source, view.disk.real_path(path), entry);
            entry.targets.back().as_written = false;
        }
    } else if (entry.bytes) {
        read_targets(view, source, entry);
    } else if (const auto flaw = flaw_of_kind(entry)) {
        entry.flaws.push_back(*flaw);
    }
    if (!entry.distrust)
        entry.distrust = distrust_of_first_line(view, source, entry);
    if (source.reading.cygwin)
        read_bridge_of(view, entry);
}

} // namespace

std::string expand_like_a_shell(const SystemView& view, const std::string& text, Flaws& flaws) {
    std::string result = text;
    if (starts_with(text, "~")) {
        add_once(flaws, Flaw::Tilde);
        const std::string user = text.substr(1, text.find('/') - 1);
        const std::string home = user.empty()     ? value_for_expansion(view, "HOME").value_or("~")
                                 : user == "root" ? "/root"
                                                  : "/home/" + user;
        result.replace(0, user.size() + 1, home);
    }
    for (size_t at = result.find_first_of("$%"); at != std::string::npos; at = result.find_first_of("$%", at)) {
        const auto [name, length] = variable_at(result, at);
        const auto value = name.empty() ? std::nullopt : value_for_expansion(view, name);
        if (!name.empty())
            add_once(flaws, Flaw::Variable);
        if (value)
            result.replace(at, length, *value);
        at += value ? value->size() : 1;
    }
    return result;
}

Entry::Naming naming_of(const std::string& name, const std::string& suffix) {
    if (ends_with(name, suffix))
        return name == suffix ? Entry::SuffixOnly : Entry::Read;
    const auto fits = [&](std::string_view patterns) {
        return any_of(words(patterns), [&](const std::string& pattern) { return matches(name, pattern); });
    };
    if (fits("*disable* *.off *.off.* *-off *_off *.no *.hidden *.inactive *.unused *.ignore *.ignored"))
        return Entry::Disabled;
    const bool backup =
        fits("*~ *.bak* *.bkp *.backup* *.old *.orig *.save* *.sw* *.dpkg-* *.ucf-* *.rpm* *.pac* *.apk-new #*# *.tmp");
    return backup || ends_with(name, set_aside_suffix) ? Entry::Backup : Entry::Ignored;
}

Library open_name(const SystemView& view, const EntrySource& source, const std::string& name) {
    if (source.reading.cygwin)
        return open_in_cygwin(view, *source.reading.cygwin, name);
    if (Library own = source.reading.private_loader.empty()
                          ? Library()
                          : view.linker->find_for(source.reading.private_loader, name);
        own.is_binary())
        return own;
    return view.linker->find(name, architecture_of(view.host, source), Linker::ThisProcess);
}

void add_target(SystemView& view, const EntrySource& source, const std::string& name, Entry& entry) {
    Target target{name, open_name(view, source, name), {}};
    if (!target.library.is_binary()) {
        Flaws expansions;
        target.name = expand_like_a_shell(view, name, expansions);
        target.varies = !expansions.empty();
        for (const Flaw flaw : expansions)
            add_once(entry.flaws, flaw);
        target.library = open_name(view, source, target.name);
    }
    if (has_separator(target.name) && !is_absolute(target.name) && target.name.find_first_of("~$%") != 0) {
        add_once(entry.flaws, Flaw::RelativePath);
        target.library = guess_relative(view, source, target.name);
        target.name = target.library.path;
        target.varies = true;
    }
    if (target.library.kind == Library::Directory)
        add_once(entry.flaws, Flaw::FolderForLibrary);
    if (target.library.kind == Library::Denied && !view.host.windows)
        target.closed = view.closed_part(target.library.path);
    if (source.kind == EntrySource::RegistryKey || source.kind == EntrySource::Adapters)
        view.trust.vouch_for_file(target.library.path);
    target.distrust = view.distrust_of(target.library);
    target.as_written = target.name == name;
    if (!view.host.windows && !has_separator(name) && source.reading.private_loader.empty() &&
        target.library.is_binary()) {
        target.usual = view.linker->find(name, view.host.architecture, Linker::EveryProcess);
        target.needs_library_path = !target.usual.is_binary();
    }
    entry.targets.push_back(target);
}

Entry read_entry_file(SystemView& view, const EntrySource& source, const std::string& path, Entry::Naming naming) {
    Entry entry;
    entry.name = file_name(path);
    entry.path = path;
    entry.naming = naming;
    const os::ReadWatch watch;
    entry.item = view.disk.link_status(path);
    entry.file = view.disk.status(path);
    entry.attributes = os::read_attributes(view.disk.host_path(path, false));
    entry.pin = view.host.offline ? Pin::None : os::pin_of(join_path(source.real_path, entry.name));
    if (source.state.shared && entry.item.kind == FileKind::Link && entry.file.kind == FileKind::Regular)
        entry.closed = view.closed_part(view.disk.real_path(path));
    else if (source.state.shared && entry.file.kind == FileKind::Regular && (entry.file.mode & 0004) == 0)
        entry.closed = {path, entry.file.mode};
    if (!view.host.windows)
        entry.distrust = view.trust.distrust_of_path(path);
    try {
        read_content(view, source, entry);
    } catch (const ReadError&) { // The watch has seen it.
    }
    entry.read_failure = watch.failure();
    return entry;
}

Entry read_listed_name(SystemView& view, const EntrySource& source, const std::string& name) {
    Entry entry;
    entry.name = entry.path = name;
    entry.bytes = name;
    entry.literal = open_name(view, source, name);
    entry.distrust = view.distrust_of(entry.literal);
    const std::string cleaned = entry.literal.is_binary() ? name : unwrap_value(name, entry.flaws);
    if (cleaned.empty()) {
        entry.flaws.push_back(Flaw::EmptyItem);
    } else if (ends_with(cleaned, ".icd")) {
        entry.flaws.push_back(Flaw::EntryForLibrary);
        entry.targets = read_entry_file(view, source, view.absolute(cleaned), Entry::Read).targets;
    } else if (entry.literal.is_binary()) {
        add_target(view, source, trim(name), entry);
    } else {
        const bool spaced = !any_of(
            words(cleaned), [&](const std::string& word) { return !open_name(view, source, word).is_binary(); });
        for (const std::string& part : words(cleaned, spaced ? " \t\n" : ";,"))
            add_target(view, source, trim(part), entry);
        if (entry.targets.size() > 1)
            entry.flaws.push_back(Flaw::WrongSeparator);
    }
    return entry;
}

} // namespace icd
