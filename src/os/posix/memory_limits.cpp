#include "os/memory.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "os/files.h"
#include "os/posix/flavour.h"

#include <sys/resource.h>
#include <unistd.h>

namespace icd::os {
namespace {

constexpr size_t largest_table = 64 << 10;

uint64_t page_size() {
    return static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
}

/// Some schedulers limit it, and PoCL aborts where an allocation fails.
uint64_t address_space_left() {
    rlimit limit{};
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return UINT64_MAX;
    const Strings pages = words(text_if_readable("/proc/self/statm", 256));
    const uint64_t used = parse_number(pages.empty() ? "" : pages.front()).value_or(0) * page_size();
    return limit.rlim_cur - std::min<uint64_t>(used, limit.rlim_cur);
}

/// Where the groups that these controllers share may be mounted. Version 2 names no controller.
Strings hierarchies_of(const std::string& controllers) {
    Strings places{join_path("/sys/fs/cgroup", controllers)};
    for (const Mount& mount : mount_table())
        if (controllers.empty() ? mount.type == "cgroup2"
                                : mount.type == "cgroup" && has(mount.options, split(controllers, ',').front()))
            add_once(places, mount.point);
    return places;
}

/// The group and those above it. A container's mount leaves out the start of the path, so each start is tried.
Strings folders_of_group(const std::string& group) {
    const Strings parts = path_parts(group);
    Strings folders{"/"};
    for (auto first = parts.begin(); first != parts.end(); ++first)
        for (auto last = first; last != parts.end(); ++last)
            folders.push_back("/" + join({first, last + 1}, "/"));
    return folders;
}

/// Where the settings of a process's groups, and of those above them, may be.
Strings group_folders(const std::string& controller, const std::string& process) {
    Strings folders;
    // A container sees its own group at the top, whatever its path.
    for (const std::string& line :
         words(text_if_readable(format("/proc/{}/cgroup", process), largest_table) + format("\n0:{}:/", controller),
               "\n")) {
        const Strings fields = split(line, ':');
        if (fields.size() < 3 || (!fields[1].empty() && !has(split(fields[1], ','), controller)))
            continue;
        const std::string own_group = join({fields.begin() + 2, fields.end()}, ":");
        for (const std::string& hierarchy : hierarchies_of(fields[1]))
            for (const std::string& group : folders_of_group(own_group))
                add_once(folders, hierarchy + group);
    }
    return folders;
}

std::optional<uint64_t> setting_in(const std::string& folder, const std::string& name) {
    return parse_number(trim(text_if_readable(join_path(folder, name), 64)));
}

std::optional<uint64_t> number_after(const Strings& fields, std::string_view label) {
    const auto found = std::find(fields.begin(), fields.end(), label);
    return fields.end() - found > 1 ? parse_number(found[1]) : std::nullopt;
}

/// A health check shares its group with the service, which the kernel would kill to make room. Cached files give way.
uint64_t group_memory_left() {
    uint64_t left = UINT64_MAX;
    for (const std::string& folder : group_folders("memory", "self"))
        for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"})
            if (const auto limit = setting_in(folder, name)) {
                const Strings use = words(text_if_readable(join_path(folder, "memory.stat"), largest_table));
                // Version 1 has its own names for the sums that include the groups below.
                const uint64_t held = number_after(use, "total_rss").value_or(number_after(use, "anon").value_or(0)) +
                                      number_after(use, "total_shmem").value_or(number_after(use, "shmem").value_or(0));
                left = std::min(left, *limit - std::min(held, *limit));
            }
    return left;
}

} // namespace

uint64_t control_group_limit(const std::string& controller, const std::string& name, const std::string& process) {
    uint64_t limit = UINT64_MAX;
    for (const std::string& folder : group_folders(controller, process))
        limit = std::min(limit, setting_in(folder, name).value_or(UINT64_MAX));
    return limit;
}

uint64_t available_memory() {
    const auto kibibytes = number_after(words(text_if_readable("/proc/meminfo", largest_table)), "MemAvailable:");
    const uint64_t available =
        kibibytes ? *kibibytes << 10 : static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * page_size();
    return std::min({available, group_memory_left(), address_space_left()});
}

} // namespace icd::os
