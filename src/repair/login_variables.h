// Keeps variables in files of our own, which login shells and desktop sessions both read.
#pragma once

#include "model/edit.h"
#include "model/process.h"

namespace icd {

/// Those in our own files: the system's, and this user's unless that is root.
Environment stored_variables(const Process& process);

/// Starts the person's login shell, as that person, and returns its variables that bear on OpenCL. Nothing for root,
/// and for an account that cannot log in.
std::optional<Environment> variables_of_a_login(const Process& process, double seconds);

/// For the system if the process is elevated, and otherwise for its user.
std::vector<Edit> edits_to_set(const Process& process, const std::string& name, const std::string& value);

} // namespace icd
