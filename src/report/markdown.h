#pragma once

#include "model/repair.h"

namespace icd {

/// A report to paste into a bug tracker. It is not yet redacted.
std::string as_markdown(const Examination& examination);

} // namespace icd
