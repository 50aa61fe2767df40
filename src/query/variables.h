// Says which variables bear on OpenCL.
#pragma once

#include "model/facts.h"

namespace icd {

/// The PATH of a fresh login.
constexpr const char* plain_path = "/usr/local/bin:/usr/bin:/bin";

/// Every variable that changes which devices a program sees. None of them holds a secret.
Strings relevant_variables();
/// Whether a batch scheduler chose this process's GPUs.
bool is_scheduled(const Process& process);

} // namespace icd
