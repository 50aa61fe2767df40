#include "os/linux/choosers.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "os/files.h"
#include "os/linux/kernel_supplement.h"
#include "os/read_failures.h"
#include "os/rights.h"

#include <array>
#include <elf.h>
#include <linux/capability.h>
#include <sys/stat.h>

namespace icd::os {
namespace {

std::optional<uint64_t> auxiliary_value(const std::string& vector, uint64_t key) {
    // Keys are small, so in a 32-bit process the first value makes the first eight bytes a large number.
    const size_t word = integer_at(vector, 0, 8) <= UINT32_MAX ? 8 : 4;
    for (size_t at = 0; at + 2 * word <= vector.size(); at += 2 * word)
        if (integer_at(vector, at, word) == key)
            return integer_at(vector, at + word, word);
    return std::nullopt;
}

FileId id_of(const Descriptor& space) {
    return status(format("/proc/self/fd/{}", space.get())).id;
}

bool is_ours(const Descriptor& user_namespace) {
    return !user_namespace || id_of(user_namespace) == status("/proc/self/ns/user").id;
}

/// Who made the outermost user namespace between ours and this one, and so is root in all of them.
unsigned maker_of(const Descriptor& user_namespace) {
    if (const Descriptor parent(ioctl(user_namespace.get(), NS_GET_PARENT)); !is_ours(parent))
        return maker_of(parent);
    uid_t owner = nobody;
    ioctl(user_namespace.get(), NS_GET_OWNER_UID, &owner);
    return owner;
}

unsigned outside_id(uint64_t id, const std::string& user_map) {
    const auto fields = mapped(words(user_map), [](const std::string& word) { return parse_number(word).value_or(0); });
    for (size_t row = 0; row + 2 < fields.size(); row += 3)
        if (id >= fields[row] && id - fields[row] < fields[row + 2])
            return static_cast<unsigned>(fields[row + 1] + id - fields[row]);
    return nobody;
}

/// The real user when its program was started. That outlasts setuid(0), which sudo and su call.
std::optional<unsigned> starting_user(const Credentials& credentials) {
    const auto id = auxiliary_value(credentials.auxiliary_vector, AT_UID);
    if (id && credentials.has_our_user_namespace())
        return static_cast<unsigned>(*id);
    // The id is of the namespace that it had then, which is not known to be the one that it has now.
    return id && credentials.is_secure_execution() ? std::optional(outside_id(*id, credentials.user_map))
                                                   : std::nullopt;
}

/// Whether its groups are this user's own: it never had the rights to take others.
bool has_own_groups(const Credentials& credentials, unsigned user) {
    const std::string& capabilities = credentials.file_capabilities; // Flags, then the permitted and inheritable sets.
    const bool could_set_groups =
        ((integer_at(capabilities, 4, 4) | integer_at(capabilities, 8, 4)) >> CAP_SETGID & 1) != 0;
    const auto at_start = [&](uint64_t key) { return auxiliary_value(credentials.auxiliary_vector, key); };
    return !any_of(credentials.users, [&](unsigned id) { return id != user; }) &&
           !(credentials.is_secure_execution() && (could_set_groups || at_start(AT_UID) != at_start(AT_EUID)));
}

void note_who_can_change(const std::string& path, std::vector<Account>& choosers, int links_left = most_links) {
    const std::string parent = parent_of(path);
    if (parent != path)
        note_who_can_change(parent, choosers, links_left);
    const FileInfo info = link_status(path);
    const bool is_shared = (info.mode & S_IWOTH) != 0 || ((info.mode & S_IWGRP) != 0 && info.group != 0);
    if (info.exists() && info.owner != 0)
        choosers.push_back({std::to_string(info.owner), "", info.owner, nobody, {}});
    if (info.kind == FileKind::Unknown || (info.kind != FileKind::Link && is_shared && info.kind != FileKind::Special))
        choosers.push_back({"nobody", "", nobody, nobody, {}});
    if (info.kind == FileKind::Link && links_left > 0)
        if (const auto target = if_readable([&] { return read_link(path); }))
            note_who_can_change(is_absolute(*target) ? *target : join_path(parent, *target), choosers, links_left - 1);
}

} // namespace

Account Credentials::effective_account() const {
    return {std::to_string(users.at(1)), "", users.at(1), main_groups.at(1), other_groups};
}

bool Credentials::is_secure_execution() const {
    return auxiliary_value(auxiliary_vector, AT_SECURE).value_or(0) != 0;
}

bool Credentials::has_our_user_namespace() const {
    return is_ours(user_namespace);
}

std::vector<Account> choosers_of(const Credentials& credentials) {
    std::vector<unsigned> users = credentials.users;
    if (const auto starter = starting_user(credentials))
        users.push_back(*starter);
    erase_where(users, [](unsigned id) { return id == 0; });
    // Whoever is root in the namespace that owns its mounts can put any file anywhere. A process in that same namespace
    // with an id of its own has no more rights than they have.
    if (const Descriptor& space = credentials.mounts_user_namespace; !is_ours(space)) {
        const bool is_inside = id_of(space) == id_of(credentials.user_namespace);
        const unsigned maker = maker_of(space);
        if (maker != 0 && (users.empty() || !is_inside))
            users.push_back(maker);
        else if (users.empty() && !is_inside)
            users.push_back(nobody);
    }
    return mapped(users, [&](unsigned id) {
        if (!has_own_groups(credentials, id))
            return account_by_id(id);
        Account account = credentials.effective_account();
        account.group = credentials.main_groups.at(0);
        // A set-gid program may have made its group the real one since.
        if (credentials.is_secure_execution() && credentials.has_our_user_namespace())
            account.group =
                static_cast<unsigned>(auxiliary_value(credentials.auxiliary_vector, AT_GID).value_or(nobody));
        return account;
    });
}

std::vector<Account> choosers_of_system_files(const Strings& own_libraries) {
    std::vector<Account> choosers;
    Strings folders = words("/lib /lib64 /usr/lib /usr/lib64 /bin /usr/bin");
    for (const std::string& library : own_libraries)
        add_once(folders, parent_of(library));
    Strings paths = words("/etc/ld.so.cache /etc/ld.so.preload /etc/nsswitch.conf /etc/passwd /etc/group /proc");
    append(paths, words(text_if_readable("/etc/ld.so.preload", 64 << 10), " \t\n:"));
    erase_where(paths, [](const std::string& path) { return !is_absolute(path); });
    append(paths, folders);
    for (const std::string& folder : folders) {
        paths.push_back(join_path(folder, "glibc-hwcaps"));
        // The C library's parts and account modules, and the package managers that are asked who owns a file.
        for (const DirectoryItem& item : items_if_readable(folder))
            if (any_of(std::array{"ld*.so*", "libc.so*", "libm.so*", "libc-*", "libdl*", "libpthread*", "libgcc_s*",
                                  "libstdc++*", "libnss_*", "dpkg*", "apt*", "rpm", "pacman"},
                       [&](const char* pattern) { return matches(item.name, pattern); }))
                paths.push_back(join_path(folder, item.name));
    }
    for (const std::string& path : paths)
        note_who_can_change(path, choosers);
    return choosers;
}

} // namespace icd::os
