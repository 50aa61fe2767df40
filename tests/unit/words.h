// Flattens findings into text that a test can search.
#pragma once

#include "base/ranges.h"
#include "knowledge/catalogue.h"

namespace icd {

/// All the words of the errors and warnings.
inline std::string words_of(const Findings& findings) {
    std::string text;
    for (const Finding& finding : findings) {
        const Strings remedy = mapped(finding.remedy, [](const Advice& advice) {
            return format("{} {} {}", spelled(advice.command), advice.text, join(advice.samples, " "));
        });
        const Strings details = mapped(finding.details, [](const Detail& detail) { return detail.text; });
        if (finding.severity != Severity::Note)
            text += format("{} {}: {} {} {}\n", name_of(finding.severity), name_of(finding.code), finding.summary,
                           join(details, " "), join(remedy, " "));
    }
    return text;
}

} // namespace icd

#define EXPECT_SAID(words) EXPECT_PRED2(contains, said(), words)
