// Advises how to loosen a unit, a sandbox or a security policy, in the terms of the one that the process is in.
#pragma once

#include "knowledge/sandboxes.h"
#include "model/finding.h"

namespace icd {

/// Null unless systemd's settings are what holds the process in.
const Service* unit_of(const Facts& facts);
/// As systemd.syntax(7) reads it. A line break would let others' text add a setting of its own.
std::string unit_word(const std::string& text);
/// Lines for the unit's drop-in. `gather_unit_settings` puts them all together.
Advice unit_advice(const Strings& settings);
/// A unit's setting, a sandbox's option or else words, whichever fits.
Advice loosening_advice(const Facts& facts, const std::string& setting, std::string_view Sandbox::*option,
                        const std::string& otherwise);

/// "the AppArmor profile job".
std::string label_phrase(const std::string& label, bool is_apparmor);
/// `path` is what was refused, if that is known.
std::vector<Advice> label_advice(const Facts& facts, const std::string& label, bool is_apparmor,
                                 const std::string& path);

} // namespace icd
