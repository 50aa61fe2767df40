// Declares the rules for entries, which are the only ones that lead to repairs.
#pragma once

#include "model/verdict.h"

#include <set>

namespace icd {

/// The drivers that a source registers once its repairs are made, each with its entry if it has one yet.
using Served = std::map<const Driver*, const Entry*>;

struct EntryVerdict : Verdict {
    std::map<size_t, Served> served;         ///< By source.
    std::set<std::string> reported_failures; ///< The paths of the read failures that have a finding.
    bool explains_loader_death = false;
};

EntryVerdict judge_entries(const Facts& facts);
Verdict judge_registrations(const Facts& facts, const EntryVerdict& entries);
/// Its repairs replace those that it is given, since the bridge takes the place of some.
Verdict judge_bridges(const Facts& facts, const std::vector<Repair>& repairs);
Verdict judge_returned_drivers(const Facts& facts);

} // namespace icd
