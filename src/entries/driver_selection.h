// Chooses the drivers that deserve an entry.
#pragma once

#include "entries/rules.h"

namespace icd {

// Which driver an entry should name, and how.

/// Why a driver that works is not registered unasked.
struct Exclusion {
    enum Reason { Standing, OnlyCygwinCanTry, Absurd, Disabled, BeingDisabled, SecondCopy, RivalPackage, AppPackage };

    Reason reason;
    const Entry* entry = nullptr;  ///< That disables it.
    const Driver* other = nullptr; ///< Of which it is a copy.
};

/// Nothing if it should be put in this source.
std::optional<Exclusion> reason_to_leave_out(const Facts& facts, const EntrySource& source, const Served& served,
                                             const Driver& driver);

/// The driver that an entry was written for, when it names something else or nothing.
const Driver* successor_of(const Facts& facts, const EntrySource& source, const Served& served, const Entry& entry,
                           const Target& target);

Registration registration_for(const Facts& facts, const EntrySource& source, const Driver& driver);

} // namespace icd
