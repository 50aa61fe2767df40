// Looks up the OpenCL functions that the kernels need, and turns their errors into exceptions.
#pragma once

#include "model/measurement.h"

#include <CL/cl_icd.h>
#include <functional>
#include <stdexcept>

namespace icd {

/// The OpenCL functions, from a loader's exports or a driver's table.
using Calls = cl_icd_dispatch;

/// Announces the next step, which renews the deadline and names the culprit if the process dies.
using BeginStep = std::function<void(const Step&)>;

/// Ends a measurement.
struct Faulted : std::exception {
    explicit Faulted(KernelFault what) : fault(std::move(what)) {}
    KernelFault fault;
};

} // namespace icd
