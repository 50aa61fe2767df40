#include "model/finding.h"

#include "base/ranges.h"

namespace icd {

bool is_worse(Severity a, Severity b) {
    return a != b && (a == Severity::Error || b == Severity::Note);
}

bool is_repeat(const Finding& a, const Finding& b) {
    return a.code == b.code && a.subject == b.subject && a.summary == b.summary;
}

void merge_into(Findings& findings, Finding finding) {
    erase_where(finding.details, [](const Detail& detail) { return detail.text.empty(); });
    Finding* same = first_where(findings, [&](const Finding& other) { return is_repeat(other, finding); });
    if (!same)
        return findings.push_back(std::move(finding));
    if (is_worse(finding.severity, same->severity))
        std::swap(*same, finding);
    append(same->losses, finding.losses);
}

size_t count_of(const Findings& findings, Severity severity) {
    return count_where(findings, [&](const Finding& finding) { return finding.severity == severity; });
}

} // namespace icd
