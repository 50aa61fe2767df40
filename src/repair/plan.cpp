#include "repair/plan.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "formats/bridge_settings.h"
#include "os/bridge_image.h"
#include "query/cygwin.h"

#include <set>

namespace icd {
namespace {

constexpr unsigned entry_mode = 0644;

ItemState value_state(uint8_t number) {
    return {ItemState::Value, std::string{static_cast<char>(number), 0, 0, 0}, RegistryValue::Dword};
}

ItemState state_of(const Entry& entry) {
    if (entry.value)
        return {ItemState::Value, entry.value->data, entry.value->type};
    const FileInfo& item = entry.item;
    if (item.kind == FileKind::Link)
        return {ItemState::Link, entry.link_target, 0, item.owner, item.group, entry.attributes};
    const ItemState::Kind kind = item.kind == FileKind::Directory ? ItemState::Directory
                                 : entry.bytes                    ? ItemState::File
                                                                  : ItemState::Other;
    // Cygwin makes its mode up from an inherited access list. Both builds journal only whether the file is read-only.
    const bool is_windows_file = kind == ItemState::File && is_windows_path(entry.path);
    const unsigned mode = is_windows_file ? 0444 | (item.mode & 0200) : item.mode & 07777;
    return {kind, entry.bytes.value_or(""), mode, item.owner, item.group, entry.attributes};
}

/// Whether undo could make its like from the journal. What it could not is renamed, which loses nothing.
bool can_be_remade(const Facts& facts, const Entry& entry) {
    const Host& host = facts.host;
    const Process& process = facts.process;
    const bool is_ours = process.elevated || host.offline || host.windows ||
                         (entry.item.owner == process.user.id && has(process.groups, entry.item.group));
    const bool is_in_journal =
        entry.item.kind == FileKind::Link || (entry.item.kind == FileKind::Regular && entry.bytes);
    return is_in_journal && is_ours && entry.attributes && entry.item.names == 1;
}

/// An access list could keep users out, and a signature is of the old content.
Attributes attributes_to_carry_over(const Entry& entry) {
    Attributes kept;
    for (const auto& [name, value] : entry.attributes.value_or(Attributes()))
        if (entry.item.kind == FileKind::Regular &&
            (name == "security.selinux" || !(starts_with(name, "security.") || starts_with(name, "system."))))
            kept[name] = value;
    return kept;
}

/// Those under which a bridge serves these drivers, and any that Windows may get later.
BridgeSettings settings_to_serve(const Facts& facts, const EntrySource& source, const std::vector<Registration>& wanted,
                                 Strings skipped) {
    const std::vector<Library> active = active_on_windows(facts);
    for (const Library& library : active)
        add_once(skipped, lower(file_name(library.path)));
    for (const Entry& entry : source.entries)
        for (const Target& target :
             entry.naming == Entry::Disabled && !entry.bridge ? entry.targets : std::vector<Target>())
            add_once(skipped, lower(file_name(target.library.path)));
    Strings added;
    for (const Registration& registration : wanted) {
        const Driver& driver = facts.drivers[registration.driver.value_or(0)];
        const Library* known = first_where(active, [&](const Library& l) { return l.id == driver.library.id; });
        if (known)
            erase_where(skipped,
                        [&](const std::string& name) { return same_ignoring_case(name, file_name(known->path)); });
        else
            added.push_back(driver.path());
    }
    return {skipped, added};
}

/// Plans the edits in one source, keeping track of the names that they take and free.
class SourcePlanner {
public:
    SourcePlanner(const Facts& facts, const EntrySource& source) : facts_(facts), source_(source) {
        for (const std::string& name : source.state.names)
            taken_.insert(key_of(name));
    }

    Change plan(const Repair& repair) {
        edits_.clear();
        const Entry* entry = repair.entry ? &source_.entries[*repair.entry] : nullptr;
        if (repair.action == Repair::OpenDirectory)
            open_directories();
        else if (repair.action == Repair::Bridge && source_.bridge_place && source_.reading.cygwin)
            install_bridge(entry, *source_.bridge_place, *source_.reading.cygwin, repair.registrations);
        else if (!entry)
            create(repair.registrations.front(), repair.action == Repair::Disable);
        else if (repair.action == Repair::SetAside)
            set_aside(*entry);
        else if (repair.action == Repair::Disable)
            disable(*entry);
        else
            rewrite(*entry, repair.registrations);
        if (!edits_.empty())
            edits_.front().reason = repair.reason;
        return {repair, edits_};
    }

private:
    bool in_registry() const { return source_.kind == EntrySource::RegistryKey; }
    std::string key_of(const std::string& name) const { return facts_.host.windows ? lower(name) : name; }

    std::string free_name(std::string stem, const std::string& suffix) {
        constexpr size_t longest_name = 255;
        constexpr size_t room_for_number = 6;
        stem.resize(std::min(stem.size(), longest_name - room_for_number - suffix.size()));
        std::string name = stem + suffix;
        for (int copy = 2; !taken_.insert(key_of(name)).second; ++copy)
            name = format("{}-{}{}", stem, copy, suffix);
        return name;
    }

    std::string free_entry_name(const std::string& usual, const std::string& ending = {}) {
        return free_name(usual.substr(0, usual.rfind('.')), usual.substr(usual.rfind('.')) + ending);
    }

    void replace(const std::string& name, const ItemState& before, const ItemState& after) {
        edits_.push_back({Edit::Replace, source_.real_path, name, before, after});
    }

    void rename(const Entry& entry, const std::string& new_name) {
        edits_.push_back({Edit::Rename, source_.real_path, entry.name, state_of(entry), state_of(entry), new_name});
        taken_.erase(key_of(entry.name));
    }

    void create(const Registration& registration, bool disabled = false) {
        for (const std::string& path : made_parents_ ? Strings() : source_.state.missing_parents) {
            const size_t last = path.rfind('\\');
            edits_.push_back(
                in_registry()
                    ? Edit{Edit::Replace, path.substr(0, last), path.substr(last + 1), {}, {ItemState::Key}}
                    : Edit{Edit::Replace, parent_of(path), file_name(path), {}, {ItemState::Directory, "", 0755}});
        }
        made_parents_ = true;
        if (in_registry())
            replace(registration.text, {}, value_state(disabled ? 1 : 0));
        else
            replace(free_entry_name(registration.usual_file_name, disabled ? ".disabled" : ""), {},
                    {ItemState::File, registration.text + "\n", entry_mode});
    }

    void install_bridge(const Entry* entry, const Bridge& usual_place, const CygwinTree& tree,
                        const std::vector<Registration>& wanted) {
        const Bridge& bridge = entry && entry->bridge && entry->bridge->edition ? *entry->bridge : usual_place;
        const auto write = [&](const std::string& path, const std::optional<std::string>& old, const std::string& bytes,
                               unsigned mode) {
            if (old != bytes)
                edits_.push_back({Edit::Replace,
                                  parent_of(path),
                                  file_name(path),
                                  old ? ItemState{ItemState::File, *old, mode} : ItemState(),
                                  {ItemState::File, bytes, mode}});
        };
        for (const std::string& folder : bridge.missing_folders)
            edits_.push_back(
                {Edit::Replace, parent_of(folder), file_name(folder), {}, {ItemState::Directory, "", 0755}});
        if (bridge.edition < current_bridge_edition())
            write(bridge.path, bridge.bytes, os::bridge_image(), 0755); // Cygwin maps no DLL that it may not execute.
        const std::string settings =
            spell_bridge_settings(settings_to_serve(facts_, source_, wanted, bridge.settings.skipped));
        if (bridge.settings_bytes || !settings.empty())
            write(bridge.path + std::string(bridge_settings_suffix), bridge.settings_bytes, settings, entry_mode);
        const Registration own{tree.to_posix(bridge.path), std::string(bridge_entry_name), std::nullopt};
        if (entry)
            rewrite_file(*entry, &own);
        else
            create(own);
    }

    void open_directories() {
        for (const ClosedPath& closed : source_.state.closed) {
            const unsigned mode = closed.mode & 07777;
            const std::string path = same_path(file_name(closed.path), file_name(source_.real_path))
                                         ? source_.real_path
                                         : parent_of(source_.real_path);
            edits_.push_back({Edit::SetMode,
                              parent_of(path),
                              file_name(path),
                              {ItemState::Directory, "", mode},
                              {ItemState::Directory, "", mode | 0755}});
        }
    }

    void set_aside(const Entry& entry) {
        const ItemState before = state_of(entry);
        const bool library =
            before.kind == ItemState::File && (starts_with(before.bytes, "\177ELF") || starts_with(before.bytes, "MZ"));
        // The journal is the backup, and it holds only small files and links. A driver is never deleted.
        if (library || (!in_registry() && !can_be_remade(facts_, entry)))
            return rename(entry, free_name(entry.name, std::string(set_aside_suffix)));
        replace(entry.name, before, {});
        taken_.erase(key_of(entry.name));
    }

    void disable(const Entry& entry) {
        if (in_registry())
            replace(entry.name, state_of(entry), value_state(1));
        else
            rename(entry, free_name(entry.name, ".disabled"));
    }

    void rewrite_value(const Entry& entry, const Registration& registration) {
        const bool same_name = same_ignoring_case(entry.name, registration.text);
        const ItemState after = source_.reading.holds_layers && entry.value->type == RegistryValue::Dword
                                    ? state_of(entry)
                                    : value_state(0);
        if (!same_name)
            replace(registration.text, {}, after);
        replace(entry.name, state_of(entry), same_name ? after : ItemState());
    }

    void rewrite_file(const Entry& entry, const Registration* registration) {
        const ItemState before = state_of(entry);
        std::string name = entry.name;
        if (entry.naming != Entry::Read && registration) {
            // pocl.ICD and pocl.icd.txt both become pocl.icd.
            const std::string suffix = source_.reading.holds_layers ? ".lay" : ".icd";
            const std::string stem = name.substr(0, std::min(lower(name).find(suffix), name.rfind('.')));
            taken_.erase(key_of(name));
            name = free_entry_name(stem.empty() ? registration->usual_file_name : stem + suffix);
            edits_.push_back({Edit::Rename, source_.real_path, entry.name, before, before, name});
        }
        ItemState after = before;
        after.mode = entry_mode;
        const bool text_is_right =
            !registration || (entry.flaws.empty() && trim(entry.bytes.value_or(""), "\n") == registration->text);
        const bool mode_is_right = !entry.closed && !entry.is_unreadable();
        if (text_is_right && !mode_is_right && before.kind != ItemState::Link)
            edits_.push_back({Edit::SetMode, source_.real_path, name, before, after});
        else if (registration && (!text_is_right || !mode_is_right)) // A link is replaced, never written through.
            replace_text(entry, name, registration->text + "\n");
    }

    void replace_text(const Entry& entry, const std::string& name, const std::string& text) {
        const ItemState before = state_of(entry);
        if (can_be_remade(facts_, entry))
            return replace(
                name, before,
                {ItemState::File, text, entry_mode, before.owner, before.group, attributes_to_carry_over(entry)});
        edits_.push_back(
            {Edit::Rename, source_.real_path, name, before, before, free_name(name, std::string(set_aside_suffix))});
        replace(name, {}, {ItemState::File, text, entry_mode});
    }

    void rewrite(const Entry& entry, const std::vector<Registration>& registrations) {
        // The extra entries come first, so that no driver is lost if the run is cut short.
        for (size_t i = 1; i < registrations.size(); ++i)
            create(registrations[i]);
        if (in_registry())
            rewrite_value(entry, registrations.front());
        else
            rewrite_file(entry, registrations.empty() ? nullptr : &registrations.front());
    }

    const Facts& facts_;
    const EntrySource& source_;
    std::set<std::string> taken_;
    std::vector<Edit> edits_;
    bool made_parents_ = false;
};

} // namespace

Plan make_plan(const Facts& facts, std::vector<Repair> repairs) {
    // What goes frees its name for what comes.
    std::stable_partition(repairs.begin(), repairs.end(),
                          [](const Repair& repair) { return !repair.puts_in_service(); });
    std::map<size_t, SourcePlanner> planners;
    Plan plan;
    for (const Repair& repair : repairs)
        plan.push_back(
            planners.try_emplace(repair.source, facts, facts.sources[repair.source]).first->second.plan(repair));
    erase_where(plan, [](const Change& change) { return change.edits.empty(); });
    return plan;
}

} // namespace icd
