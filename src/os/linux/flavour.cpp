#include "os/posix/flavour.h"

#include "base/text.h"
#include "os/files.h"
#include "os/system.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/xattr.h>

namespace icd::os {
namespace {

/// In a user namespace the host's root shows as an id that is not mapped. Nobody inside can act as it.
bool is_unmapped(unsigned id, const std::string& map_file) {
    const Strings fields = words(read_file(map_file, 1 << 16).value_or(""));
    for (size_t row = 0; row + 2 < fields.size(); row += 3) {
        const uint64_t first = parse_number(fields[row]).value_or(0);
        if (id >= first && id - first < parse_number(fields[row + 2]).value_or(0))
            return false;
    }
    return !fields.empty();
}

bool is_anyones_main_group(unsigned id) {
    setpwent();
    const passwd* user = getpwent();
    while (user && (user->pw_gid != id || user->pw_uid == 0))
        user = getpwent();
    endpwent();
    return user != nullptr;
}

} // namespace

const int directory_handle_flags = O_PATH | O_DIRECTORY | O_CLOEXEC;

Family family() {
    return Family::Linux;
}

std::string from_windows_path(const std::string& path) {
    return path;
}

std::string to_windows_path(const std::string& path) {
    return path;
}

bool elevated() {
    return user_id() == 0;
}

bool is_system_user(unsigned id) {
    return id == 0 || is_unmapped(id, "/proc/self/uid_map");
}

bool is_system_group(unsigned id) {
    if (id == 0 || is_unmapped(id, "/proc/self/gid_map"))
        return true;
    // Older Debian systems give /usr/local to staff, a group without members.
    const group* record = getgrgid(id);
    return record && std::string_view(record->gr_name) == "staff" && !record->gr_mem[0] && !is_anyones_main_group(id);
}

bool has_access_list(const std::string& path) {
    return lgetxattr(path.c_str(), "system.posix_acl_access", nullptr, 0) > 0;
}

} // namespace icd::os
