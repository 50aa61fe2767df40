#include "os/system.h"

#include "base/paths.h"
#include "os/files.h"
#include "os/posix/descriptor.h"
#include "os/posix/flavour.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <grp.h>
#include <pwd.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>

namespace icd::os {
namespace {

std::string started_as;

/// Some schedulers limit it, and PoCL aborts where an allocation fails.
uint64_t address_space_left() {
    rlimit limit{};
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return UINT64_MAX;
    const Strings pages = words(read_file("/proc/self/statm", 256).value_or(""));
    const uint64_t used =
        parse_number(pages.empty() ? "" : pages.front()).value_or(0) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
    return limit.rlim_cur - std::min<uint64_t>(used, limit.rlim_cur);
}

utsname system_names() {
    utsname names{};
    uname(&names);
    return names;
}

std::optional<uint64_t> number_in(const std::string& path) {
    return parse_number(trim(read_file(path, 64).value_or("")));
}

/// The tightest memory limit on this process's control group and those above it.
uint64_t control_group_limit() {
    uint64_t limit = number_in("/sys/fs/cgroup/memory/memory.limit_in_bytes").value_or(UINT64_MAX);
    for (const std::string& line : split(read_file("/proc/self/cgroup", 1 << 16).value_or(""), '\n'))
        if (starts_with(line, "0::"))
            for (const std::string& group : ancestors_of(join_path(line.substr(3), "self")))
                limit = std::min(limit, number_in("/sys/fs/cgroup" + group + "/memory.max").value_or(UINT64_MAX));
    return limit;
}

} // namespace

Strings arguments(int count, char** values) {
    if (count < 1)
        return {};
    started_as = values[0];
    return {values + 1, values + count};
}

Environment environment() {
    Environment variables;
    for (char** entry = environ; *entry; ++entry)
        if (const char* equals = std::strchr(*entry, '='))
            variables.emplace(std::string(*entry, static_cast<size_t>(equals - *entry)), equals + 1);
    return variables;
}

void set_variable(const std::string& name, const std::string& value) {
    setenv(name.c_str(), value.c_str(), 1);
}

std::string executable_path() {
    if (std::string path = read_link("/proc/self/exe"); !path.empty())
        return status(path).exists() ? path : "/proc/self/exe";
    // A chroot may lack /proc.
    if (!has_separator(started_as))
        for (const std::string& directory : words(value_of(environment(), "PATH").value_or(""), ":"))
            if (status(join_path(directory, started_as)).kind == FileKind::Regular)
                return absolute_path(join_path(directory, started_as));
    return absolute_path(started_as);
}

std::string current_directory() {
    std::array<char, PATH_MAX> path{};
    return getcwd(path.data(), path.size()) ? path.data() : "/";
}

std::string host_name() {
    return system_names().nodename;
}

std::string kernel_name() {
    const utsname names = system_names();
    return format("{} {}", std::string(names.sysname), std::string(names.release));
}

Strings temporary_places() {
    const Environment variables = environment();
    return {value_of(variables, "TMPDIR").value_or(""),          "/tmp",     "/var/tmp",
            value_of(variables, "XDG_RUNTIME_DIR").value_or(""), "/dev/shm", current_account().home};
}

uint64_t available_memory() {
    uint64_t available = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
    const Strings fields = words(read_file("/proc/meminfo", 1 << 16).value_or(""));
    for (size_t i = 0; i + 1 < fields.size(); ++i)
        if (fields[i] == "MemAvailable:")
            available = parse_number(fields[i + 1]).value_or(0) << 10;
    return std::min({available, control_group_limit(), address_space_left()});
}

SystemString system_string(const std::string& path) {
    return path;
}

unsigned user_id() {
    return geteuid();
}

std::optional<Account> find_account(unsigned id) {
    passwd record{};
    passwd* found = nullptr;
    std::vector<char> strings(1 << 14);
    if (getpwuid_r(id, &record, strings.data(), strings.size(), &found) != 0 || !found)
        return std::nullopt;
    std::vector<gid_t> groups(1024);
    int count = static_cast<int>(groups.size());
    getgrouplist(record.pw_name, record.pw_gid, groups.data(), &count);
    groups.resize(std::min(groups.size(), static_cast<size_t>(count)));
    return Account{record.pw_name, record.pw_dir, id, record.pw_gid, {groups.begin(), groups.end()}};
}

std::optional<Account> find_person(const std::string& name) {
    constexpr unsigned first_person = 1000; // UID_MIN of login.defs, on every current distribution.
    const passwd* record = getpwnam(name.c_str());
    return record && record->pw_uid >= first_person ? find_account(record->pw_uid) : std::nullopt;
}

Account current_account() {
    return find_account(user_id()).value_or(Account{std::to_string(user_id()), "", user_id(), getegid(), {}});
}

std::vector<unsigned> session_groups() {
    std::vector<gid_t> groups(static_cast<size_t>(std::max(getgroups(0, nullptr), 0)));
    if (getgroups(static_cast<int>(groups.size()), groups.data()) < 0)
        groups.clear();
    groups.push_back(getegid());
    return {groups.begin(), groups.end()};
}

std::string group_name(unsigned id) {
    const group* record = getgrgid(id);
    return record ? record->gr_name : std::to_string(id);
}

void become(const Account& account) {
    const std::vector<gid_t> groups(account.groups.begin(), account.groups.end());
    if (setgroups(groups.size(), groups.data()) != 0 || setgid(account.group) != 0 || setuid(account.id) != 0)
        fail("switch to user", account.name);
}

std::string ordinary_write_access(const std::string& path) {
    const FileInfo info = link_status(path);
    if (!info.exists())
        return {};
    if (!is_system_user(info.owner)) {
        const auto owner = find_account(info.owner);
        return format("belongs to {}", owner ? owner->name : format("user {}", info.owner));
    }
    if (info.kind == FileKind::Link)
        return {};
    if (info.mode & S_IWOTH)
        return "is writable by everyone";
    if ((info.mode & S_IWGRP) && has_access_list(path))
        return "is writable through an access list";
    if ((info.mode & S_IWGRP) && !is_system_group(info.group))
        return format("is writable by group {}", group_name(info.group));
    return {};
}

} // namespace icd::os
