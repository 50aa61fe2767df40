// Names and explains OpenCL's error codes.
#pragma once

#include "base/text.h"

namespace icd {

struct OpenClError {
    /// Where the cause usually lies, which decides the next command.
    enum Origin { SetUp, Device, Program };

    int number;
    std::string_view name;
    Origin origin;
    std::string_view meaning;
    std::string_view causes;
};

const std::vector<OpenClError>& opencl_errors();
/// Null for a number that no specification gives.
const OpenClError* find_opencl_error(int number);
/// By its number, or by its name in any letter case and with or without "CL_" and "_KHR".
const OpenClError* find_opencl_error(const std::string& given);

} // namespace icd
