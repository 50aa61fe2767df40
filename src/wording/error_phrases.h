// Says what to make of an OpenCL error.
#pragma once

#include "knowledge/opencl_errors.h"

namespace icd {

/// What the specification demands, where it gives this error for a breach.
Strings conditions_behind(const OpenClError& error);
/// The command that finds the cause.
std::string_view next_command_for(const OpenClError& error);

} // namespace icd
