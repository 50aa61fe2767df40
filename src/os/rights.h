// Settles whose rights a setting may run with: those of the least privileged account that could have chosen it.
#pragma once

#include "base/host_types.h"

namespace icd::os {

/// The kernel's overflow id. By convention it owns no files, so it stands for "no one's rights".
constexpr unsigned nobody = 65534;

/// The account for a setting that any of these could have chosen, each with the groups that it had. Root does not
/// count, and nothing means that root alone could. Two others get `nobody`, since neither may act as the other.
std::optional<Account> least_privileged(std::vector<Account> choosers);

/// What a login would give this user. One that the account database lacks gets no group of any use.
Account account_by_id(unsigned id);

} // namespace icd::os
