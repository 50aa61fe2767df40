#pragma once

#include "base/text.h"

#include <CL/cl_icd.h>
#include <functional>
#include <stdexcept>

namespace icd {

/// The OpenCL functions, from a loader's exports or a driver's table.
using Calls = cl_icd_dispatch;

/// Announces the next step, which renews the deadline and names the culprit if the process dies.
using BeginStep = std::function<void(const std::string&)>;

struct CallFailed : std::runtime_error {
    CallFailed(const std::string& what, cl_int code, std::string build_log = {})
        : std::runtime_error(what), error(code), log(std::move(build_log)) {}

    cl_int error;
    std::string log;
};

struct WrongData : std::runtime_error {
    using std::runtime_error::runtime_error;
};

} // namespace icd
