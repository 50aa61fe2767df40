// Advises setting or unsetting a variable, where it will take effect.
#pragma once

#include "model/finding.h"

namespace icd {

/// Sets or unsets it. Without `text`, it says where the variable is set.
Advice variable_advice(const Facts& facts, const std::string& name, const std::optional<std::string>& value,
                       const std::string& text = {});
/// Whether a traced program, or its launcher, sets this variable over the user's own.
bool is_set_by_launcher(const Facts& facts, const std::string& name);
/// Runs the examined program with one variable set for it.
Advice program_advice(const Facts& facts, const std::string& text, const std::string& name, const std::string& value);
/// Says where a variable is set, if that is known.
std::string variable_origin(const Facts& facts, const std::string& name);
/// Takes this directory out of LD_LIBRARY_PATH.
Advice library_path_advice(const Facts& facts, const std::string& directory);
/// Adds where to keep a variable that the remedy sets, on a system in which a shell's profile will not do.
void advise_making_variables_persistent(const Facts& facts, std::vector<Advice>& remedy);

} // namespace icd
