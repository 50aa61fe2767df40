// Turns a recording into words.
#pragma once

#include "causes/suspects.h"

namespace icd {

/// "open /opt/acme/core.bin: No such file or directory".
std::string describe(const FailedSystemCall& call);

/// "libacme.so.3 -> libterminal.so.5 (not found)".
std::string describe(const MissingDependency& missing);
std::string describe(const Suspect& suspect);

/// Completes "It crashed ..." and "It waits ...".
std::string describe(const Location& location);

} // namespace icd
