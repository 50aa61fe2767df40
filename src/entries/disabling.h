// Recognises and repairs drivers that somebody takes out of service, by hand or with `--disable`.
#pragma once

#include "model/facts.h"

namespace icd {

/// The entry that records that choice, if there is one.
const Entry* disabling_entry(const Facts& facts, const Driver& driver);
/// Whether the entry names this driver, or named it before an upgrade moved the library.
bool was_meant_for(const Entry& entry, const Driver& driver);
bool is_to_be_disabled(const Facts& facts, const Driver& driver);
/// Whether it was disabled, or is being, and `--driver` does not ask for it back.
bool is_kept_off(const Facts& facts, const Driver& driver);
/// Whether the entry's author commented this driver out, in favour of another or of none.
bool comments_out(const Entry& entry, const Driver& driver);

/// Whether `--disable` names this entry or its driver.
bool asked_to_disable(const Facts& facts, const Entry& entry, const std::string& name);

} // namespace icd
