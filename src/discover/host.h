#pragma once

#include "discover/disk.h"
#include "model/facts.h"

namespace icd {

Host describe_host(const Disk& disk);

/// Where a shell would find this program. Empty if nowhere.
std::string find_program(const Host& host, const std::string& name);

} // namespace icd
