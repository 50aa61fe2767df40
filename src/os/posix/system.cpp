#include "os/system.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "os/files.h"
#include "os/posix/descriptor.h"
#include "os/posix/flavour.h"
#include "os/read_failures.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <grp.h>
#include <pwd.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>

namespace icd::os {
namespace {

std::string started_as;
std::string replacement_path;
std::optional<Environment> examined_environment;

/// Calls `visit` with each resource and its member of Limits.
template <class SomeLimits, class Visit>
void each_limit(SomeLimits& limits, Visit visit) {
    visit(RLIMIT_AS, limits.address_space);
    visit(RLIMIT_NOFILE, limits.open_files);
#ifdef RLIMIT_NPROC
    visit(RLIMIT_NPROC, limits.processes);
    visit(RLIMIT_MEMLOCK, limits.locked_memory);
    visit(RLIMIT_DATA, limits.data);
    visit(RLIMIT_STACK, limits.stack);
    visit(RLIMIT_FSIZE, limits.file_size);
#endif
}

Limits read_limits(rlim_t rlimit::*side) {
    Limits found;
    each_limit(found, [&](auto resource, std::optional<uint64_t>& value) {
        if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.*side != RLIM_INFINITY)
            value = limit.*side;
    });
    return found;
}

utsname system_names() {
    utsname names{};
    uname(&names);
    return names;
}

/// Older systems count people from 500, and some sites from less, so a low number alone does not tell.
bool is_person(const passwd& record) {
    constexpr unsigned first_person = 1000; // UID_MIN of login.defs, on every current distribution.
    const Strings home = path_parts(record.pw_dir);
    const bool has_services_home =
        home.size() < 2 || (has(words("var usr run bin sbin dev etc proc srv"), home[0]) && home[1] != "home");
    return record.pw_uid >= first_person || (record.pw_uid != 0 && !has_services_home);
}

} // namespace

Strings arguments(int count, char** values) {
    if (count < 1)
        return {};
    started_as = values[0];
    return {values + 1, values + count};
}

Environment environment() {
    if (examined_environment)
        return *examined_environment;
    Environment variables;
    for (char** entry = environ; entry && *entry; ++entry) // clearenv leaves no list at all.
        if (const char* equals = std::strchr(*entry, '='))
            variables.emplace(std::string(*entry, static_cast<size_t>(equals - *entry)), equals + 1);
    return variables;
}

void set_variable(const std::string& name, const std::optional<std::string>& value) {
    if (value)
        setenv(name.c_str(), value->c_str(), 1);
    else
        unsetenv(name.c_str());
}

void set_examined_environment(const Environment& variables) {
    static std::array<char*, 1> none{};
    environ = none.data();
    examined_environment = variables;
}

void set_executable_path(const std::string& path) {
    replacement_path = path;
}

std::string executable_path() {
    if (!replacement_path.empty())
        return replacement_path;
    if (std::string path = if_readable([] { return read_link("/proc/self/exe"); }).value_or(""); !path.empty())
        return status(path).exists() ? path : "/proc/self/exe";
    // A chroot may lack /proc.
    return has_separator(started_as) ? absolute_path(started_as)
                                     : find_program(started_as, value_of(environment(), "PATH").value_or(""));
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

SystemString system_string(const std::string& path) {
    return path;
}

std::string from_system_string(const SystemString& path) {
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
    const passwd* record = getpwnam(name.c_str());
    return record && is_person(*record)
               ? std::optional(Account{record->pw_name, record->pw_dir, record->pw_uid, record->pw_gid, {}})
               : std::nullopt;
}

std::string login_shell(unsigned user) {
    const passwd* record = getpwuid(user);
    return record && record->pw_shell ? record->pw_shell : "";
}

std::vector<Account> list_people() {
    constexpr size_t most_people = 5000;
    std::vector<Account> people;
    setpwent();
    for (const passwd* record = getpwent(); record && people.size() < most_people; record = getpwent())
        if (is_person(*record))
            people.push_back({record->pw_name, record->pw_dir, record->pw_uid, record->pw_gid, {}});
    endpwent();
    return people;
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

Limits limits() {
    return read_limits(&rlimit::rlim_cur);
}

Limits hard_limits() {
    return read_limits(&rlimit::rlim_max);
}

void survive_file_size_limit() {
    if (std::signal(SIGXFSZ, [](int) {}) == SIG_IGN)
        std::signal(SIGXFSZ, SIG_IGN);
}

void set_limits(const Limits& limits) {
    each_limit(limits, [](auto resource, const std::optional<uint64_t>& value) {
        rlimit limit{};
        getrlimit(resource, &limit);
        const rlimit raised{value.value_or(RLIM_INFINITY), value.value_or(RLIM_INFINITY)};
        if (raised.rlim_max > limit.rlim_max && setrlimit(resource, &raised) == 0)
            return;
        limit.rlim_cur = std::min<rlim_t>(value.value_or(RLIM_INFINITY), limit.rlim_max);
        setrlimit(resource, &limit);
    });
}

std::optional<Exposure> exposure_of(const std::string& path) {
    const FileInfo info = link_status(path);
    if (info.kind == FileKind::Unknown)
        return Exposure{Exposure::Unexaminable, path};
    if (info.exists() && !is_system_user(info.owner)) {
        const auto owner = find_account(info.owner);
        return Exposure{Exposure::OwnedByUser, path, owner ? owner->name : format("user {}", info.owner)};
    }
    if (!info.exists() || info.kind == FileKind::Link)
        return std::nullopt;
    if (info.mode & S_IWOTH)
        return Exposure{Exposure::WritableByEveryone, path};
    if ((info.mode & S_IWGRP) && has_access_list(path))
        return Exposure{Exposure::WritableByAccessList, path};
    if ((info.mode & S_IWGRP) && !is_system_group(info.group))
        return Exposure{Exposure::WritableByGroup, path, group_name(info.group)};
    return std::nullopt;
}

} // namespace icd::os
