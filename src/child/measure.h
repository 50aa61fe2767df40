// Runs, times and checks the bandwidth kernels on one device.
#pragma once

#include "child/calls.h"

namespace icd {

/// Runs and checks the bandwidth kernels on one device. A failure is a verdict, and comes with no rates.
Measurement measure(const Calls& calls, cl_platform_id platform, cl_device_id device, const KernelTask& task,
                    uint64_t free_host_memory, const BeginStep& begin_step);

} // namespace icd
