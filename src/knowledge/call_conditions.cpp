#include "knowledge/call_conditions.h"

#include "base/ranges.h"
#include "knowledge/breaches.h"

#include <CL/cl.h>

namespace icd {

// clang-format off
const std::vector<CallCondition>& call_conditions() {
    constexpr std::string_view launches = "clEnqueueNDRangeKernel clEnqueueTask";
    constexpr std::string_view for_authors = "This is the program's own mistake, so report it to its authors.";
    constexpr std::string_view smaller_groups = "Lower the program's work-group size. Its authors can pass none, and so let the driver choose.";
    constexpr std::string_view smaller_tiles = "Lower the program's tile or work-group size, which usually decides how much local memory it takes.";
    constexpr std::string_view smaller_work = "Give the program less to do at a time: a smaller batch, image or workload.";
    static const std::vector<CallCondition> table{
        {"clGetDeviceIDs clCreateContextFromType", {CL_INVALID_PLATFORM},
         "The platform must be one that clGetPlatformIDs gave. What a null one means is left to the loader.", breach::null_platform,
         "Ask the program's authors to name a platform. Until then it needs a loader that picks one, as ocl-icd does."},
        {launches, {CL_INVALID_WORK_DIMENSION},
         "There must be 1 to CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS dimensions.", breach::dimensions, for_authors},
        {launches, {CL_INVALID_GLOBAL_WORK_SIZE, CL_INVALID_VALUE},
         "Each global size must fit the device's size_t. Before OpenCL 2.1, none may be zero.", breach::global_size,
         "Check that the program's input is neither empty nor huge. Otherwise report this to its authors."},
        {launches, {CL_INVALID_WORK_GROUP_SIZE},
         "A kernel that declares reqd_work_group_size must be launched with that size.", breach::required_group, for_authors},
        {launches, {CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE, CL_OUT_OF_RESOURCES, CL_INVALID_VALUE},
         "A work-group must have 1 to CL_KERNEL_WORK_GROUP_SIZE work-items, which is at most CL_DEVICE_MAX_WORK_GROUP_SIZE.",
         breach::group_size, smaller_groups},
        {launches, {CL_INVALID_WORK_ITEM_SIZE, CL_INVALID_WORK_GROUP_SIZE},
         "No side of a work-group may exceed its CL_DEVICE_MAX_WORK_ITEM_SIZES.", breach::group_side, smaller_groups},
        {launches, {CL_INVALID_WORK_GROUP_SIZE},
         "The work-group size must divide the global size, unless the device and the build allow uneven groups.",
         breach::uneven_groups, "Round the global size up to a multiple of the work-group's, or pass no work-group size."},
        {"clEnqueueNDRangeKernel clEnqueueTask clSetKernelArg", {CL_OUT_OF_RESOURCES, CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_ARG_SIZE},
         "A kernel's local memory, with that of its local arguments, must fit CL_DEVICE_LOCAL_MEM_SIZE.", breach::local_memory, smaller_tiles},
        {"clBuildProgram clLinkProgram", {CL_BUILD_PROGRAM_FAILURE, CL_LINK_PROGRAM_FAILURE, CL_INVALID_BINARY},
         "The local memory that a kernel declares must fit the device.", breach::local_memory_in_build, smaller_tiles},
        {"clCreateBuffer*", {CL_INVALID_BUFFER_SIZE},
         "A buffer cannot be empty.", breach::senseless_size, "Check the program's input, which may be empty. Otherwise report this to its authors."},
        {"clCreateBuffer*", {CL_INVALID_BUFFER_SIZE, CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY},
         "A buffer may have at most CL_DEVICE_MAX_MEM_ALLOC_SIZE bytes.", breach::buffer_size, smaller_work},
        {"clCreateBuffer* clCreateImage* clEnqueue* clFinish clWaitForEvents",
         {CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY},
         "The buffers that are in use must fit CL_DEVICE_GLOBAL_MEM_SIZE together.", breach::total_allocated, smaller_work},
        {"clCreateSubBuffer", {CL_MISALIGNED_SUB_BUFFER_OFFSET},
         "A sub-buffer must start at a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN bits.", breach::alignment, for_authors},
        {"clEnqueue*Buffer clCreateSubBuffer", {CL_INVALID_VALUE},
         "A transfer's offset and size must lie within the buffer.", breach::transfer_range, for_authors},
        {"clCreateKernel", {CL_INVALID_KERNEL_NAME},
         "The name must be among the program's CL_PROGRAM_KERNEL_NAMES, in the same letter case.", breach::kernel_name,
         "If the program loads its kernels from files or a cache, check that those are of its own version. Otherwise report this to its authors."},
        {launches, {CL_INVALID_KERNEL_ARGS},
         "Every argument must be set before the launch.", breach::unset_argument, for_authors},
        {"clSetKernelArg", {CL_INVALID_ARG_INDEX},
         "The index must be less than CL_KERNEL_NUM_ARGS.", breach::argument_index, for_authors},
        {"clSetKernelArg", {CL_INVALID_ARG_SIZE},
         "The size must be that of the argument's type, or sizeof(cl_mem) for a buffer or an image.", breach::argument_size, for_authors},
        {"clCreateImage*", {CL_INVALID_IMAGE_SIZE, CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_OPERATION},
         "Each side of an image must be 1 to the device's CL_DEVICE_IMAGE2D_MAX_WIDTH or its like.", breach::image_size, smaller_work},
        {"clCreateImage*", {CL_IMAGE_FORMAT_NOT_SUPPORTED, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_INVALID_OPERATION},
         "The format must be one that clGetSupportedImageFormats lists.", breach::image_format,
         "Convert the input to a pixel format that the device has, such as RGBA."},
        {"clCreateProgramWithIL", {CL_INVALID_OPERATION},
         "SPIR-V needs a device whose CL_DEVICE_IL_VERSION names it.", breach::intermediate_language,
         "Use a build of the program that brings OpenCL C source, or this GPU's own back end."},
        {"clGetKernelSubGroupInfo", {CL_INVALID_OPERATION},
         "Sub-groups need a device whose CL_DEVICE_MAX_NUM_SUB_GROUPS is not zero.", breach::sub_groups,
         "Turn sub-groups off in the program, if it has such a setting."},
    };
    return table;
}
// clang-format on

std::optional<std::pair<const CallCondition*, Breach>> broken_condition(const OpenClFailure& failure) {
    for (const CallCondition& condition : call_conditions()) {
        const bool is_its_call =
            any_of(words(condition.calls), [&](const std::string& call) { return matches(failure.call, call); });
        if (const auto breach =
                is_its_call && has(condition.errors, failure.error) ? condition.test(failure) : std::nullopt)
            return std::pair(&condition, *breach);
    }
    return std::nullopt;
}

} // namespace icd
