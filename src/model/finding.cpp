#include "model/finding.h"

#include "base/ranges.h"

namespace icd {

std::string_view name_of(Code code) {
    return first_where(catalogue(), [&](const CatalogueRow& row) { return row.code == code; })->name;
}

std::string_view name_of(Severity severity) {
    return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

size_t count_of(const Findings& findings, Severity severity) {
    return count_where(findings, [&](const Finding& finding) { return finding.severity == severity; });
}

} // namespace icd
