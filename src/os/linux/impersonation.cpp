#include "os/impersonation.h"

#include "base/ranges.h"
#include "os/files.h"

#include "os/linux/answers.h"
#include "os/linux/choosers.h"
#include "os/linux/kernel_supplement.h"
#include "os/linux/other_process.h"
#include "os/posix/descriptor.h"
#include "os/posix/flavour.h"
#include "os/rights.h"
#include "os/system.h"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <linux/capability.h>

#include <grp.h>
#include <pwd.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <sys/xattr.h>

namespace icd::os {
namespace {

Strings impersonated_files;
std::optional<Account> lowered_account;
std::vector<unsigned> extra_groups;

struct Target {
    Account account;
    std::vector<Account> choosers = {}; ///< Of its setting, as far as that can be told from outside.
    Environment environment = {};
    std::optional<Limits> limits = {};
    std::optional<uint64_t> capabilities = {};
    std::vector<Descriptor> namespaces = {}; ///< Those that differ from ours, in the order to enter them.
    Descriptor root = Descriptor();          ///< Open if its files are not ours.
    Descriptor directory = Descriptor();
    Strings mapped_files = {};
    Descriptor folder = Descriptor(); ///< In /proc, where the user namespace is to be entered.
};

/// The numbers after a label in /proc/PID/status or limits.
Strings fields_after(const std::string& text, const std::string& label) {
    const size_t at = text.find("\n" + label);
    return at == std::string::npos
               ? Strings()
               : words(text.substr(at + 1 + label.size(), text.find('\n', at + 1) - at - 1 - label.size()));
}

std::string file_capabilities_of(const std::string& program) {
    std::string value(64, '\0');
    const ssize_t size = getxattr(program.c_str(), "security.capability", value.data(), value.size());
    return value.substr(0, static_cast<size_t>(std::max<ssize_t>(size, 0)));
}

/// ld.so(8) lists what it ignores for a program that gained rights. /proc still shows those variables.
bool is_ignored_in_secure_execution(const std::string& name) {
    return starts_with(name, "LD_") || has(words("GCONV_PATH GLIBC_TUNABLES LOCPATH NLSPATH TMPDIR"), name);
}

/// Nothing if it started another program meanwhile, so that the setting may not belong to the credentials.
std::optional<Target> read_target(uint64_t id) {
    const std::string folder = format("/proc/{}", id);
    const Descriptor held(
        open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)); // The number may pass to another process.
    if (!held)
        throw UsageError(format(
            "--pid {}: there is no such process. For a service that has died, give its unit with --unit NAME.", id));
    const auto open_part = [&](const std::string& name, int flags) {
        Descriptor part(openat(held.get(), name.c_str(), flags | O_CLOEXEC));
        if (!part)
            throw Failure(errno == EACCES ? format("only root may look into process {}; run this with sudo", id)
                                          : format("process {} has ended, or is the kernel's", id));
        return part;
    };
    const auto text_of = [&](const char* name) {
        return text_if_readable(format("/proc/self/fd/{}", open_part(name, O_RDONLY).get()), 8 << 20);
    };
    const std::string state = text_of("status");
    const auto numbers = [&](const char* label) {
        return mapped(fields_after(state, label), [](const std::string& word) {
            return static_cast<unsigned>(parse_number(word).value_or(UINT32_MAX));
        });
    };
    const Credentials credentials{numbers("Uid:"),
                                  numbers("Gid:"),
                                  numbers("Groups:"),
                                  text_of("auxv"),
                                  text_if_readable(format("/proc/self/fd/{}/uid_map", held.get()), 1 << 16),
                                  file_capabilities_of(format("/proc/self/fd/{}/exe", held.get())),
                                  Descriptor(openat(held.get(), "ns/user", O_RDONLY | O_CLOEXEC)),
                                  Descriptor(ioctl(open_part("ns/mnt", O_RDONLY).get(), NS_GET_USERNS))};
    Target target{credentials.effective_account(), choosers_of(credentials)};
    // Capabilities in another user namespace give no rights in ours.
    target.capabilities = elevated() && !credentials.has_our_user_namespace()
                              ? 0
                              : parse_number(fields_after(state, "CapEff:").at(0), 16).value_or(0);
    for (const std::string& line : words(text_of("environ"), {"\0", 1}))
        if (const size_t equals = line.find('=');
            equals != std::string::npos && equals > 0 &&
            !(credentials.is_secure_execution() && is_ignored_in_secure_execution(line.substr(0, equals))))
            target.environment.emplace(line.substr(0, equals), line.substr(equals + 1));
    target.mapped_files =
        mapped(parse_code_mappings(text_of("maps")), [](const FileMapping& code) { return code.path; });
    const auto soft = [text = text_of("limits")](const char* label) {
        return parse_number(fields_after(text, label).at(0));
    };
    target.limits =
        Limits{soft("Max address space"), soft("Max processes"),  soft("Max locked memory"), soft("Max open files"),
               soft("Max data size"),     soft("Max stack size"), soft("Max file size")};
    const auto differs = [](const Descriptor& theirs, const std::string& ours) {
        return !(status(format("/proc/self/fd/{}", theirs.get())).id == status(ours).id);
    };
    Descriptor owner(ioctl(open_part("ns/mnt", O_RDONLY).get(), NS_GET_USERNS));
    // Root needs no rights from it, and must take none with it.
    if (owner && !elevated() && differs(owner, "/proc/self/ns/user")) {
        target.namespaces.push_back(std::move(owner));
        target.folder = open_part(".", O_PATH);
    }
    for (const std::string name : {"ns/ipc", "ns/uts", "ns/net", "ns/pid", "ns/mnt"})
        if (Descriptor theirs = open_part(name, O_RDONLY); differs(theirs, "/proc/self/" + name))
            target.namespaces.push_back(std::move(theirs));
    if (Descriptor root = open_part("root", O_PATH); !target.namespaces.empty() || differs(root, "/"))
        target.root = std::move(root);
    target.directory = open_part("cwd", O_PATH);
    if (text_of("auxv") != credentials.auxiliary_vector)
        return std::nullopt;
    return target;
}

/// Only a child is inside a new namespace of processes. The parent waits for it, and passes SIGTERM on.
void continue_in_child() {
    static pid_t child = 0;
    if ((child = fork()) < 0)
        fail("start", "a process in its namespaces");
    if (child == 0)
        return;
    std::signal(SIGTERM, [](int) { kill(child, SIGTERM); });
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    _exit(0);
}

void keep_only(uint64_t capabilities) {
    const auto low = static_cast<uint32_t>(capabilities);
    const auto high = static_cast<uint32_t>(capabilities >> 32);
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    std::array<__user_cap_data_struct, 2> sets{};
    syscall(SYS_capget, &header, sets.data());
    sets = {{{sets[0].permitted & low, sets[0].permitted & low, 0},
             {sets[1].permitted & high, sets[1].permitted & high, 0}}};
    // With no new privileges, running a program brings none back, not even to root.
    if (syscall(SYS_capset, &header, sets.data()) != 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        fail("give up", "our capabilities");
}

/// Call it once the target's files are in view, and before anything is loaded from them.
void lower_rights(const Target& target, const Strings& own_libraries) {
    std::vector<Account> choosers = target.choosers;
    if (target.root && target.account.id == 0 && choosers.empty())
        choosers = choosers_of_system_files(own_libraries);
    const Account account = least_privileged(choosers).value_or(target.account);
    const auto lacks = [&](unsigned group) { return group != account.group && !has(account.groups, group); };
    if (account.id != target.account.id || lacks(target.account.group) || any_of(target.account.groups, lacks))
        lowered_account = target.account;
    become(account);
}

/// Whoever owns a user namespace is root in it, and so can give up the groups that a rootless container lacks.
void become_as_in_namespace(const Target& target, bool has_same_groups) {
    std::array<char, 8 << 10> state{};
    const Descriptor file(
        openat(target.folder.get(), "status", O_RDONLY | O_CLOEXEC)); // It now shows that namespace's ids.
    if (!file || read(file.get(), state.data(), state.size() - 1) <= 0)
        return;
    const auto ids = [&](const char* label) {
        return mapped(fields_after(state.data(), label),
                      [](const std::string& word) { return static_cast<gid_t>(parse_number(word).value_or(nobody)); });
    };
    std::vector<gid_t> groups = ids("Groups:");
    erase_where(groups, [](gid_t group) { return group == nobody; });
    if (!has_same_groups && setgroups(groups.size(), groups.data()) == 0)
        extra_groups.clear();
    if (setgid(ids("Gid:").at(1)) != 0 || setuid(ids("Uid:").at(1)) != 0)
        fail("switch to", "that process's user");
}

void take_on(const Target& target) {
    Strings own_libraries = mapped(parse_code_mappings(text_if_readable("/proc/self/maps", 4 << 20)),
                                   [](const FileMapping& code) { return code.path; });
    erase_where(own_libraries, [](const std::string& path) { return path == executable_path(); });
    const bool was_root = elevated();
    if (!was_root && target.limits)
        extra_groups = session_groups();
    erase_where(extra_groups,
                [&](unsigned group) { return group == target.account.group || has(target.account.groups, group); });
    setsid();
    const Descriptor nowhere(open("/dev/null", O_RDWR | O_CLOEXEC));
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        dup2(nowhere.get(), stream);
    set_executable_path(format("/proc/self/fd/{}", fcntl(sealed_copy().get(), F_DUPFD_CLOEXEC, 10)));
    prctl(PR_SET_DUMPABLE, 0);
    for (const Descriptor& space : target.namespaces)
        if (setns(space.get(), 0) != 0)
            fail("enter", "that process's namespaces");
    if (target.root && (fchdir(target.root.get()) != 0 || chroot(".") != 0))
        fail("enter", "that process's root directory");
    if ((!target.directory || fchdir(target.directory.get()) != 0) && chdir("/") != 0)
        fail("enter", "/");
    if (target.limits)
        set_limits(*target.limits);
    if (was_root)
        lower_rights(target, own_libraries);
    else if (target.folder)
        become_as_in_namespace(target, extra_groups.empty());
    if (target.capabilities)
        keep_only(*target.capabilities);
    if (!target.namespaces.empty())
        continue_in_child();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    impersonated_files = target.mapped_files;
    set_examined_environment(target.environment);
}

std::string run_as(Target target, const std::function<void()>& first, const Work& work) {
    return await_answer([&](int channel) {
        give_answer(channel, [&] {
            first();
            take_on(target);
            target = {};
            return work();
        });
    });
}

} // namespace

std::string run_as_user(const std::string& name, const Environment& more, const Work& work) {
    const passwd* record = getpwnam(name.c_str());
    const auto number = record ? std::optional<uint64_t>(record->pw_uid) : parse_number(name);
    const auto account = number && *number < UINT32_MAX ? find_account(static_cast<unsigned>(*number)) : std::nullopt;
    if (!account)
        throw UsageError(format("--user {}: there is no such account.", name));
    if (!elevated() && account->id != user_id())
        throw Failure(format("only root may examine as {}; run this with sudo", name));
    Environment variables{{"HOME", account->home},
                          {"USER", account->name},
                          {"LOGNAME", account->name},
                          {"PATH", "/usr/local/bin:/usr/bin:/bin"}};
    variables.insert(more.begin(), more.end());
    return run_as(
        {*account, {}, variables}, [] {}, work);
}

std::string run_as_process(uint64_t id, const std::function<void()>& first, const Work& work) {
    for (int tries_left = 8; tries_left > 0; --tries_left)
        if (auto target = read_target(id))
            return run_as(std::move(*target), first, work);
    throw Failure(format("process {} keeps starting other programs, so it cannot be read", id));
}

std::vector<unsigned> extra_groups_of_impersonated() {
    return extra_groups;
}

Strings files_of_impersonated() {
    return impersonated_files;
}

std::optional<Account> lowered_account_of_impersonated() {
    return lowered_account;
}

} // namespace icd::os
