// Advises how to give a process a device node, in whatever it runs in.
#pragma once

#include "knowledge/gpu_makers.h"
#include "model/finding.h"

namespace icd {

/// For nodes that are missing, closed or blocked. `module` is theirs, if it is out of the kernel's tree.
std::vector<Advice> node_advice(const Facts& facts, const std::vector<const DeviceNode*>& nodes,
                                const OutOfTreeModule* module = nullptr);

} // namespace icd
