// Holds what one family of rules concludes.
#pragma once

#include "model/finding.h"

namespace icd {

/// What one family concludes.
struct Verdict {
    Findings findings;
    std::vector<Repair> repairs;

    void add(Finding finding) { findings.push_back(std::move(finding)); }
    /// With the repair that cures it.
    void add(Finding finding, const Repair& repair) {
        finding.repairs = {repair};
        repairs.push_back(repair);
        add(std::move(finding));
    }
};

} // namespace icd
