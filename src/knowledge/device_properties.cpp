#include "knowledge/device_properties.h"

#include <CL/cl_ext.h>

namespace icd {

const std::vector<DeviceProperty>& device_properties() {
    using P = DeviceProperty;
#define QUERY(id) id, #id
    static const std::vector<P> table{
        {QUERY(CL_DEVICE_NAME), "Name", P::Text, P::Always},
        {QUERY(CL_DEVICE_VENDOR), "Vendor", P::Text, P::Summary},
        {QUERY(CL_DEVICE_VENDOR_ID), "Vendor id", P::Number, P::Always},
        {QUERY(CL_DEVICE_TYPE), "Type", P::TypeBits, P::Always},
        {QUERY(CL_DEVICE_VERSION), "OpenCL", P::Text, P::Always},
        {QUERY(CL_DEVICE_OPENCL_C_VERSION), "Kernel language", P::Text, P::Summary},
        {QUERY(CL_DRIVER_VERSION), "Driver", P::Text, P::Always},
        {QUERY(CL_DEVICE_MAX_COMPUTE_UNITS), "Compute units", P::Number, P::Summary},
        {QUERY(CL_DEVICE_MAX_CLOCK_FREQUENCY), "Clock", P::Megahertz, P::Summary},
        {QUERY(CL_DEVICE_MAX_WORK_GROUP_SIZE), "Largest work-group", P::Number, P::Summary},
        {QUERY(CL_DEVICE_MAX_WORK_ITEM_SIZES), "Work-item limits", P::SizeList, P::Summary},
        {QUERY(CL_DEVICE_MAX_NUM_SUB_GROUPS), "Sub-groups per group", P::Number, P::Summary},
        {QUERY(CL_DEVICE_SUB_GROUP_SIZES_INTEL), "Sub-group sizes", P::SizeList, P::Summary,
         "cl_intel_required_subgroup_size"},
        {QUERY(CL_DEVICE_WARP_SIZE_NV), "Sub-group size (warp)", P::Number, P::Summary, "cl_nv_device_attribute_query"},
        {QUERY(CL_DEVICE_WAVEFRONT_WIDTH_AMD), "Sub-group size (wave)", P::Number, P::Summary,
         "cl_amd_device_attribute_query"},
        {QUERY(CL_DEVICE_GLOBAL_MEM_SIZE), "Global memory", P::Bytes, P::Summary, "", true},
        {QUERY(CL_DEVICE_MAX_MEM_ALLOC_SIZE), "Largest allocation", P::Bytes, P::Summary},
        {QUERY(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE), "Cache", P::Bytes, P::Summary},
        {QUERY(CL_DEVICE_LOCAL_MEM_SIZE), "Local memory", P::Bytes, P::Summary},
        {QUERY(CL_DEVICE_HOST_UNIFIED_MEMORY), "Shares host memory", P::Flag, P::Always},
        {QUERY(CL_DEVICE_BUILT_IN_KERNELS), "Built-in kernels", P::Words, P::Summary},
        {QUERY(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV), "", P::Number, P::Always, "cl_nv_device_attribute_query"},
        {QUERY(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV), "", P::Number, P::Always, "cl_nv_device_attribute_query"},
        {QUERY(CL_DEVICE_IL_VERSION), "Intermediate languages", P::Text, P::Verbose},
        {QUERY(CL_DEVICE_PROFILE), "Profile", P::Text, P::Verbose},
        {QUERY(CL_DEVICE_AVAILABLE), "Available", P::Flag, P::Verbose},
        {QUERY(CL_DEVICE_COMPILER_AVAILABLE), "Compiler", P::Flag, P::Verbose},
        {QUERY(CL_DEVICE_IMAGE_SUPPORT), "Images", P::Flag, P::Verbose, "", true},
        {QUERY(CL_DEVICE_ADDRESS_BITS), "Address bits", P::Number, P::Verbose},
        {QUERY(CL_DEVICE_EXTENSIONS), "Extensions", P::Words, P::Verbose, "", true},
    };
#undef QUERY
    return table;
}

} // namespace icd
