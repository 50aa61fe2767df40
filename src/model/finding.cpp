#include "model/finding.h"

#include "base/ranges.h"

namespace icd {

bool is_worse(Severity a, Severity b) {
    return a != b && (a == Severity::Error || b == Severity::Note);
}

bool is_repeat(const Finding& a, const Finding& b) {
    return a.code == b.code && a.subject == b.subject && a.summary == b.summary;
}

size_t count_of(const Findings& findings, Severity severity) {
    return count_where(findings, [&](const Finding& finding) { return finding.severity == severity; });
}

} // namespace icd
