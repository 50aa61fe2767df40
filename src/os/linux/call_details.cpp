#include "os/linux/call_details.h"

#include "os/files.h"
#include "os/observer.h"

#include <sys/statvfs.h>
#include <sys/sysmacros.h>

namespace icd::os {
namespace {

bool is_mounted_with(const std::string& path, unsigned long option) {
    struct statvfs volume {};
    return statvfs(path.c_str(), &volume) == 0 && (volume.f_flag & option) != 0;
}

} // namespace

void look_behind_error(FailedSystemCall& failed) {
    const bool is_refused = failed.error == FailedSystemCall::Denied || failed.error == FailedSystemCall::Forbidden;
    const bool runs_code = failed.purpose == FailedSystemCall::Program || failed.purpose == FailedSystemCall::Memory;
    if (is_refused && (runs_code ? is_mounted_with(failed.path, ST_NOEXEC)
                                 : device_number(failed.path) && is_mounted_with(failed.path, ST_NODEV))) {
        failed.error = runs_code ? FailedSystemCall::MountedNoExec : FailedSystemCall::MountedNoDev;
        failed.error_text += format("; its file system is mounted {}", runs_code ? "noexec" : "nodev");
    }
    const bool is_lost_program =
        failed.purpose == FailedSystemCall::Program && failed.error == FailedSystemCall::Missing;
    const std::string start = is_lost_program ? text_if_readable(failed.path, 256) : "";
    if (const Strings line = starts_with(start, "#!") ? words(start.substr(2), " \t\n") : Strings(); !line.empty()) {
        failed.error_text += format("; {} names it as its interpreter", failed.path);
        failed.path = line.front();
    }
}

uint64_t holder_of_lock(const std::string& path, uint64_t waiter) {
    const FileId id = status(path).id;
    const std::string file = format("{:02x}:{:02x}:{}", major(id.device), minor(id.device), id.inode);
    // "1: FLOCK ADVISORY WRITE 77 08:01:1234 0 EOF". A waiter's line has one field more.
    for (const std::string& line : words(text_if_readable("/proc/locks", 1 << 20), "\n"))
        if (const Strings fields = words(line);
            fields.size() > 5 && fields[5] == file && parse_number(fields[4]) != waiter)
            return parse_number(fields[4]).value_or(0);
    return 0;
}

} // namespace icd::os
