// Describes the process whose view of OpenCL is examined. Discovery, probes and rules go by this, not by our own.
#pragma once

#include "base/host_types.h"

namespace icd {

struct Process {
    Account user;
    std::vector<unsigned> groups;  ///< Those that it has now.
    bool elevated = false;         ///< Root, or an administrator's prompt.
    std::optional<Account> caller; ///< Who ran sudo.
    /// Its own account, where one with fewer rights could have chosen its setting. `user` is then that one.
    std::optional<Account> lowered_from;
    Environment environment;
    Limits limits;
    Limits hard_limits;
    std::string directory;
    std::string root;  ///< Where we find its file system. Empty if it is ours.
    Strings libraries; ///< Those that it has loaded before it asks for OpenCL.
    /// Where its loader also finds drivers by name, because the file that is linked to that loader has an RPATH.
    Strings inherited_rpath;
    std::string loader;         ///< That it has loaded, where --pid shows one.
    std::string security_label; ///< An AppArmor profile that it has and we have not. Each probe takes it on.
    std::vector<unsigned>
        extra_groups; ///< Those that the probes have and it has not, since only root can give up a group.
    bool has_writable_home = true;

    std::optional<std::string> variable(const std::string& name) const { return value_of(environment, name); }
    std::string home() const { return variable("HOME").value_or(user.home); }
    /// Under sudo the caller, since our advice is typed into that person's shell.
    const Account& person() const { return caller ? *caller : user; }
    std::string home_for_advice() const { return caller ? caller->home : home(); }
};

} // namespace icd
