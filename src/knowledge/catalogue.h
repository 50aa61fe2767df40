// Describes every kind of finding, for `explain`, the man page and docs/findings.md.
#pragma once

#include "model/finding.h"

namespace icd {

struct CatalogueRow {
    Code code;
    std::string_view name; ///< Scripts rely on it.
    std::string_view title;
    std::string_view severity;
    std::string_view meaning;
    std::string_view causes;
    std::string_view remedy;                 ///< By hand.
    std::string_view remedy_on_windows = {}; ///< For Cygwin too. Empty where the same one serves.
};

const std::vector<CatalogueRow>& catalogue();
std::string_view name_of(Code code);
std::string_view name_of(Severity severity);

} // namespace icd
