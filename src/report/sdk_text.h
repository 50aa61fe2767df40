// Shows the output of `sdk`.
#pragma once

#include "base/shell.h"
#include "model/sdk.h"
#include "report/page.h"

namespace icd {

void show_sdk(Page& page, const Sdk& sdk, Shell shell);

std::string as_flags(const Sdk& sdk, Shell shell);
std::string as_cmake(const Sdk& sdk);
std::string as_msbuild(const Sdk& sdk);
/// The preprocessor's definitions among the flags, without -D.
Strings definitions_of(const Sdk& sdk);

} // namespace icd
