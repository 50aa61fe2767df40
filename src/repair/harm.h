#pragma once

#include "model/repair.h"
#include "model/verification.h"

namespace icd {

// Whether a plan does harm: tried beforehand in a scratch directory, and confirmed afterwards on the real one.

/// A driver that must not be put in service, and what was seen when it was.
struct Veto {
    size_t driver;
    Finding finding;
};

/// The drivers that these repairs put in service in some store.
std::vector<const Driver*> drivers_added(const Facts& facts, const std::vector<Repair>& repairs);

/// Tries each store's planned drivers through the loaders that read it.
std::vector<Veto> try_repairs(const Facts& facts, const std::vector<Repair>& repairs);

/// The devices that a loader listed before, lists no longer, and was not meant to lose.
Strings devices_lost(const Facts& before, const Facts& after, const std::vector<Repair>& repairs);

/// Runs the checked kernel on what was gained, through a loader where one can be run.
Verification prove_gains(const Facts& before, Facts& after, const std::vector<Repair>& repairs);

/// The added drivers that computed wrongly, or kept another from computing.
std::vector<Veto> vetoes_from(const Facts& before, const Facts& after, const std::vector<Repair>& repairs,
                              const Verification& proof);

} // namespace icd
