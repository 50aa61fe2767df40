// Lists the conditions that the OpenCL specification sets on a call's arguments. `trace` tests a failed call against
// them, and `explain` shows them.
#pragma once

#include "model/program.h"

namespace icd {

/// How a call broke a condition.
struct Breach {
    std::string words;      ///< The arguments beside the limit.
    std::string limit = {}; ///< The property that another device would need more of,
    uint64_t needed = 0;    ///< and how much. Zero for one that need only be there.
};

struct CallCondition {
    std::string_view calls;  ///< With `*` as in a shell.
    std::vector<int> errors; ///< The specification's first, and then those that drivers give in its place.
    std::string_view rule;
    std::optional<Breach> (*test)(const OpenClFailure&);
    std::string_view remedy;
};

const std::vector<CallCondition>& call_conditions();

/// The first that this call broke.
std::optional<std::pair<const CallCondition*, Breach>> broken_condition(const OpenClFailure& failure);

} // namespace icd
