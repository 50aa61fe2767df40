// Finds the accounts that could have chosen a running process's variables, libraries and view of the files.
#pragma once

#include "base/host_types.h"
#include "os/posix/descriptor.h"

namespace icd::os {

/// What /proc says of a process's rights, now and when it was started.
struct Credentials {
    std::vector<unsigned> users;        ///< Real, effective, saved and file-system ids.
    std::vector<unsigned> main_groups;  ///< The same four.
    std::vector<unsigned> other_groups; ///< The supplementary ones.
    std::string auxiliary_vector;
    std::string user_map;
    std::string file_capabilities; ///< Its program's attribute security.capability.
    Descriptor user_namespace;
    Descriptor mounts_user_namespace; ///< The one that owns its mount namespace.

    Account effective_account() const;
    /// It gained rights when it started, so its dynamic linker ignored the variables that name code.
    bool is_secure_execution() const;
    bool has_our_user_namespace() const;
};

std::vector<Account> choosers_of(const Credentials& credentials);

/// The accounts that could change what our own programs load before any gate, in the files that we see now. It reads
/// no account database, because that too loads libraries from those files.
std::vector<Account> choosers_of_system_files(const Strings& own_libraries);

} // namespace icd::os
