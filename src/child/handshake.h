// Gets a driver's platforms as a loader would, in the child.
#pragma once

#include "child/calls.h"
#include "child/messages.h"

namespace icd {

// These run in the child. They tell the parent as they go.

struct OpenPlatform {
    cl_platform_id id;
    Calls calls;
    const void* table;
};

void tell(const Message& message);
void tell_step(const Step& step);
void tell_oddity(Oddity::Kind kind, uint64_t claimed = 0);

/// Opens a driver as a loader would. Nothing if it cannot be loaded or is no driver.
std::optional<std::vector<OpenPlatform>> open_driver(const std::string& path, bool as_cygwin);
/// Opens a loader as a program linked to it would.
std::optional<std::vector<OpenPlatform>> open_loader(const std::string& path);

} // namespace icd
