#include "os/observer.h"

#include "os/posix/descriptor.h"
#include "os/process.h"
#include "os/system.h"

#include <array>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <syslog.h>

namespace icd::os {

Termination run_watched(const Command& command, Attachment attachment, const std::string& watcher) {
    Command told = command;
    told.environment["LD_PRELOAD"] = preload_list(command.variables(), watcher);
    return run_attached(told, attachment);
}

std::optional<Termination> end_of_process(uint64_t /*handle*/) {
    return std::nullopt;
}

unsigned record_owner() {
    return user_id();
}

std::string watcher_image() {
#ifdef __GLIBC__
    static const unsigned char bytes[] = {
#include "watcher.inc"
    };
    return {std::begin(bytes), std::end(bytes)};
#else
    return {};
#endif
}

std::optional<DeviceNumber> device_number(const std::string& path) {
    struct stat info {};
    if (stat(path.c_str(), &info) != 0 || !S_ISCHR(info.st_mode))
        return std::nullopt;
    return DeviceNumber{major(info.st_rdev), minor(info.st_rdev)};
}

Strings kernel_complaints(const std::string& kmsg) {
    constexpr size_t largest_log = 8 << 20;
    const Descriptor log(open(kmsg.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    std::string text;
    std::array<char, 8192> record{};
    for (ssize_t got = 0; text.size() < largest_log && (got = read(log.get(), record.data(), record.size())) > 0;)
        text.append(record.data(), static_cast<size_t>(got));
    Strings lines;
    for (const std::string& line : words(text, "\n")) // "priority,number,time,flags;text"
        if (const auto priority = parse_number(line.substr(0, line.find(',')));
            priority && (LOG_PRI(*priority) <= LOG_WARNING || contains(lower(line), "denied")))
            lines.push_back(line.substr(line.find(';') + 1));
    return lines;
}

} // namespace icd::os
