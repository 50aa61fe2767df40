// Finds out whether a process may open a device node.
#pragma once

#include "discover/disk.h"
#include "model/facts.h"

namespace icd {

DeviceNode inspect_node(const Disk& disk, const Process& process, const std::string& path);

} // namespace icd
