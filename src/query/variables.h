// Says which variables bear on OpenCL.
#pragma once

#include "model/facts.h"

namespace icd {

/// Every variable that changes which devices a program sees. None of them holds a secret.
Strings relevant_variables();
/// Whether a batch scheduler chose this process's GPUs.
bool is_scheduled(const Process& process);

} // namespace icd
