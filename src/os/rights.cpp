#include "os/rights.h"

#include "base/ranges.h"
#include "os/system.h"

namespace icd::os {

std::optional<Account> least_privileged(std::vector<Account> choosers) {
    erase_where(choosers, [](const Account& account) { return account.id == 0; });
    if (choosers.empty())
        return std::nullopt;
    Account least = choosers.front();
    for (const Account& other : choosers) {
        if (other.id != least.id)
            return Account{"nobody", "", nobody, nobody, {}};
        const auto lacks = [&](unsigned group) { return group != other.group && !has(other.groups, group); };
        erase_where(least.groups, lacks);
        least.group = lacks(least.group) ? nobody : least.group;
    }
    return least;
}

Account account_by_id(unsigned id) {
    return find_account(id).value_or(Account{std::to_string(id), "", id, nobody, {}});
}

} // namespace icd::os
