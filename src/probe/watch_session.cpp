#include "probe/watch_session.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "base/unicode.h"
#include "os/changes.h"
#include "os/child_rights.h"
#include "os/files.h"
#include "os/observer.h"
#include "os/rights.h"
#include "os/system.h"
#include <cstring>

namespace icd {

bool WatchSession::is_possible() {
    return !os::watcher_image().empty() && os::limits().file_size.value_or(UINT64_MAX) >= watcher::record_size &&
           os::has_room_for_scratch(os::ScratchDirectory::WithPlainName);
}

WatchSession::WatchSession(bool reports_all_loads, std::optional<unsigned> user) {
    const bool is_linux = os::family() == os::Family::Linux;
    os::write_scratch_file(is_linux ? join_path(directory_.path(), watcher::library_name) : library(),
                           os::watcher_image());
    if (is_linux)
        os::write_link(library(), watcher::library_name, {});
    else
        os::set_mode(library(), 0755); // Cygwin turns that into the right to load it.

    // Written out in full, since a full disk would kill a program that touched a hole.
    std::string blank(watcher::record_size, '\0');
    blank[offsetof(watcher::Header, reports_all_loads)] = reports_all_loads ? 1 : 0;
    const uint32_t owner = user.value_or(os::record_owner());
    std::memcpy(&blank[offsetof(watcher::Header, owner)], &owner, sizeof owner);
    const std::string record = join_path(directory_.path(), watcher::record_name);
    os::make_directory(parent_of(record), 0700); // It will hold a program's variables.
    os::write_scratch_file(record, blank);
    if (user) {
        os::set_mode(record, 0600);
        os::give_file_to(*user, record);
        os::set_mode(parent_of(record), 0711);
    }
}

std::string WatchSession::library() const {
    return join_path(directory_.path(),
                     os::family() == os::Family::Linux ? watcher::preloaded_name : watcher::dll_name);
}

std::string WatchSession::preload_list(const Environment& variables) const {
    return os::preload_list(variables, library());
}

os::Termination WatchSession::run(const os::Command& command, const os::Attachment& attachment) const {
    return os::run_watched(command, attachment, library());
}

void WatchSession::isolate(const Strings& drivers) const {
    const std::u16string units = to_utf16(join(drivers, std::string(1, '\0')) + std::string(2, '\0'));
    os::write_scratch_file(join_path(directory_.path(), watcher::chosen_drivers_name),
                           {reinterpret_cast<const char*>(units.data()), 2 * units.size()});
}

WatchRecord WatchSession::read() const {
    WatchRecord record = parse_watch_record(
        os::text_if_readable(join_path(directory_.path(), watcher::record_name), watcher::record_size));
    for (WatchEvent& event : record.events)
        if (const auto end = event.kind == watcher::Event::Handed
                                 ? os::end_of_process(static_cast<uint64_t>(event.number(0)))
                                 : std::nullopt)
            // Cygwin moves a child's status up a byte, as wait() does.
            event = {watcher::Event::Reaped,
                     event.process,
                     {std::to_string(event.number(1) != 0 && end->status > 0xff ? end->status >> 8 : end->status), "0",
                      end->reason}};
    return record;
}

std::vector<Account> WatchSession::accounts_taken() const {
    std::vector<Account> accounts;
    const std::string folder = parent_of(join_path(directory_.path(), watcher::record_name));
    for (const DirectoryItem& item : os::items_if_readable(folder)) {
        const Strings parts = split(item.name, watcher::account_separator);
        if (parts.size() < 3 || parts[0] != watcher::account_label)
            continue;
        const auto ids = mapped(Strings(parts.begin() + 1, parts.end()), [](const std::string& part) {
            return static_cast<unsigned>(parse_number(part).value_or(os::nobody));
        });
        Account account = os::account_by_id(ids[0]);
        // Root's group is one that the program has forgotten to give up, or not yet.
        account.group = ids[1] == 0 ? account.group : ids[1];
        account.groups.assign(ids.begin() + 2, ids.end());
        erase_where(account.groups, [](unsigned group) { return group == 0; });
        accounts.push_back(account);
    }
    return accounts;
}

} // namespace icd
