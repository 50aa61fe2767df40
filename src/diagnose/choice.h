#pragma once

#include "model/facts.h"
#include "model/repair.h"

namespace icd {

// Which driver an entry should name, and how.

using Served = std::map<const Driver*, const Entry*>;

/// Why this driver is not put in this store unasked. Empty if it should be.
std::string reason_to_leave_out(const Facts& facts, const Store& store, const Served& served, const Driver& driver);

/// Whether it was disabled, or is being, and `--driver` does not ask for it back.
bool is_kept_off(const Facts& facts, const Driver& driver);
/// Whether the entry's author commented this driver out, in favour of another or of none.
bool comments_out(const Entry& entry, const Driver& driver);

/// The driver that an entry was written for, when it names something else or nothing.
const Driver* successor_of(const Facts& facts, const Store& store, const Served& served, const Entry& entry,
                           const Target& target);

Registration registration_for(const Facts& facts, const Store& store, const Driver& driver);

/// Whether `--disable` names this entry or its driver.
bool asked_to_disable(const Facts& facts, const Entry& entry, const std::string& name);

} // namespace icd
