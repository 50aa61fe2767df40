// Holds what one family of rules concludes.
#pragma once

#include "model/finding.h"

#include <set>

namespace icd {

using DriverSet = std::set<const Driver*>;

/// What one family concludes.
struct Verdict {
    Findings findings;
    std::vector<Repair> repairs;
    DriverSet explained; ///< Drivers whose lack of a device it has accounted for, so that one cause gives one finding.

    void add(Finding finding) { findings.push_back(std::move(finding)); }
    /// With the repair that cures it.
    void add(Finding finding, const Repair& repair) {
        finding.repairs = {repair};
        repairs.push_back(repair);
        add(std::move(finding));
    }
};

} // namespace icd
