// Advises what `fix` can do for an entry, and what it cannot.
#pragma once

#include "model/finding.h"

namespace icd {

/// `what` is the effect, such as "creates /etc/OpenCL/vendors/nvidia.icd".
Advice fix_advice(const Facts& facts, const EntrySource& source, const std::string& what,
                  const Driver* driver = nullptr, const Strings& options = {});
/// The source of the entry that `--disable` would act on decides whether it takes root.
Advice disable_advice(const Facts& facts, const Driver& driver);
/// How to free an entry that not even root can change. `instead` says what to do where it is mounted.
Advice pin_advice(const Facts& facts, const Entry& entry, const std::string& instead = {});

} // namespace icd
