// Carries out `fix --write`: it tries, journals, makes and confirms the repairs.
#pragma once

#include "model/fix_outcome.h"

#include <functional>

namespace icd {

/// A source that needs a repair which this process cannot make. Null if the repairs that matter can go ahead without.
const EntrySource* source_in_the_way(const Examination& examination);

struct FixHooks {
    std::function<Examination()> examine;
    std::function<void()> on_wait;
    /// Hears of each lasting change, as a sentence, so that a later failure can own up to it.
    std::function<void(const std::string&)> on_change;
    std::string run = {}; ///< Of the `fix --all` that these repairs are a step of.
};

/// Tries, journals, makes and confirms the repairs. If it throws, none stands, unless it throws HalfReversed.
FixOutcome apply_repairs(const Examination& first, const FixHooks& hooks);

/// How long a run waits for another's lock on the journal.
inline double patience_for(const Request& request) {
    return 15 * request.timeout;
}

} // namespace icd
