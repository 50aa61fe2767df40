#pragma once

#include "model/repair.h"
#include "model/verification.h"

#include <functional>

namespace icd {

/// What `fix --write` did, and how the machine stands after it.
struct Treatment {
    Examination after;
    Plan made;
    Verification proof;
    Findings vetoes;     ///< Repairs that were left out or rolled back.
    Strings left_flawed; ///< The entries that those repairs were for.
    Strings remarks;
};

/// A store that needs a repair which this process cannot make. Null if the repairs that matter can go ahead without.
const Store* store_in_the_way(const Examination& examination);

using Examine = std::function<Examination()>;

/// Tries, journals, makes and confirms the repairs. If it throws, none stands, unless it throws HalfReversed.
/// `first` is the examination in hand; `examine` makes another.
Treatment treat(const Examination& first, const Examine& examine, const std::function<void()>& on_wait);

} // namespace icd
