#pragma once

#include <CL/cl_icd.h>

namespace fixture {

/// Every handle that the test driver gives out.
struct Handle {
    cl_icd_dispatch* table;
    void* backend_handle; ///< Where cl_khr_icd 2.0 has the loader's pointer; the test driver's platform ignores it.
};

cl_icd_dispatch& table();
/// Adds the functions that run kernels, on a real implementation.
void add_kernel_calls(cl_icd_dispatch& calls);
cl_int backend_device_info(cl_device_info what, size_t size, void* value, size_t* needed);

} // namespace fixture
