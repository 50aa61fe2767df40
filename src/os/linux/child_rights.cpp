#include "os/child_rights.h"

#include "base/ranges.h"
#include "os/files.h"
#include "os/linux/code_gate.h"
#include "os/posix/flavour.h"
#include "os/system.h"

#include <array>
#include <csignal>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

namespace icd::os {
namespace {

/// Runs a step that cannot be undone in a copy of this process. Call it while there is one thread.
bool succeeds_in_a_copy(const std::function<bool()>& step) {
    std::signal(SIGCHLD, SIG_DFL);
    const pid_t copy = fork();
    if (copy < 0)
        fail("start", "a process");
    if (copy == 0) {
        try {
            _exit(step() ? 0 : 1);
        } catch (const Failure&) {
            _exit(1);
        }
    }
    int status = -1;
    while (waitpid(copy, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0;
}

/// The gate reads a program's name from the memory of the process that runs it, which Yama can forbid even to root.
bool may_read_childrens_memory() {
    const uint64_t scope = parse_number(trim(text_if_readable("/proc/sys/kernel/yama/ptrace_scope", 16))).value_or(0);
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    std::array<__user_cap_data_struct, 2> sets{};
    syscall(SYS_capget, &header, sets.data());
    return scope < 2 || (scope == 2 && (sets[0].effective & CAP_TO_MASK(CAP_SYS_PTRACE)) != 0);
}

bool is_read_at_start_up(const std::string& name) {
    return starts_with(name, "LD_") || starts_with(name, "MALLOC_") || name == "GLIBC_TUNABLES";
}

} // namespace

bool can_guard_children() {
    static const bool can = may_read_childrens_memory() && succeeds_in_a_copy(CodeGate::can_be_installed);
    return can;
}

bool can_become(const Account& account) {
    return succeeds_in_a_copy([&] {
        become(account);
        return true;
    });
}

bool has_ordinary_users() {
    const Strings map = words(text_if_readable("/proc/self/uid_map", 1 << 16));
    return map.size() != 3 || map[2] != "1";
}

void give_up_root(const Account& account) {
    become(account);
    prctl(PR_SET_PDEATHSIG, SIGKILL); // A change of user clears it.
}

void give_file_to(unsigned user, const std::string& path) {
    if (lchown(path.c_str(), user, static_cast<gid_t>(-1)) != 0)
        fail("give away", path);
}

void adopt_variables(const Environment& variables, const Strings& restart_arguments) {
    clearenv();
    for (const auto& [name, value] : variables)
        set_variable(name, value);
    if (!any_of(variables, [](const auto& variable) { return is_read_at_start_up(variable.first); }))
        return;
    const std::string own_path = executable_path();
    Strings arguments = restart_arguments;
    arguments.insert(arguments.begin(), own_path);
    std::vector<char*> pointers;
    for (std::string& argument : arguments)
        pointers.push_back(argument.data());
    pointers.push_back(nullptr);
    offer_result_channel(true);
    // The link serves though our folder is closed to the new user. A chroot may lack it.
    execv("/proc/self/exe", pointers.data());
    execv(own_path.c_str(), pointers.data());
    // That user may not run this file. The probe goes on, without what the dynamic linker would have done.
    offer_result_channel(false);
}

void resume_child() {
    take_result_channel();
}

} // namespace icd::os
