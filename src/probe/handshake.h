#pragma once

#include "bandwidth/calls.h"
#include "model/opencl.h"
#include "probe/job.h"

namespace icd {

// These run in the child. They tell the parent as they go.

struct OpenPlatform {
    cl_platform_id id;
    Calls calls;
    const void* table;
};

void tell(const Strings& fields);

/// Opens a driver as a loader would. Nothing if it cannot be loaded or is no driver.
std::optional<std::vector<OpenPlatform>> open_driver(const std::string& path, bool as_cygwin);
/// Opens a loader as a program linked to it would.
std::optional<std::vector<OpenPlatform>> open_loader(const std::string& path);

} // namespace icd
