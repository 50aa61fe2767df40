// Says what of a service's confinement the probes did not share.
#pragma once

#include "model/facts.h"

namespace icd {

/// Each completes "it runs under ...". Empty where the probes had it all.
Strings unexamined_confinement(const Facts& facts);

} // namespace icd
