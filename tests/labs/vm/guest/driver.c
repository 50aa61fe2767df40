// An OpenCL driver that lists one GPU if it can open NODE, and otherwise no platform, as Intel's does. It computes
// nothing.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static cl_icd_dispatch table, *platform = &table, *device = &table;

static cl_int answer(const void* data, size_t length, size_t size, void* value, size_t* needed) {
    if (needed)
        *needed = length;
    if (value && size < length)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, data, length);
    return CL_SUCCESS;
}
#define TEXT(text) answer(text, sizeof(text), size, value, needed)
#define VALUE(type, number) answer(&(type){number}, sizeof(type), size, value, needed)

static cl_int platform_info(cl_platform_id id, cl_platform_info what, size_t size, void* value, size_t* needed) {
    (void)id;
    switch (what) {
    case CL_PLATFORM_VERSION:
        return TEXT("OpenCL 3.0 ");
    case CL_PLATFORM_PROFILE:
        return TEXT("FULL_PROFILE");
    case CL_PLATFORM_EXTENSIONS:
        return TEXT("cl_khr_icd");
    default:
        return TEXT(NAME);
    }
}

static cl_int device_info(cl_device_id id, cl_device_info what, size_t size, void* value, size_t* needed) {
    (void)id;
    switch (what) {
    case CL_DEVICE_NAME:
        return TEXT(NAME " GPU");
    case CL_DEVICE_VENDOR:
        return TEXT(NAME);
    case CL_DEVICE_VERSION:
        return TEXT("OpenCL 3.0 ");
    case CL_DRIVER_VERSION:
        return TEXT("24.35.30872");
    case CL_DEVICE_EXTENSIONS:
        return TEXT("cl_khr_icd");
    case CL_DEVICE_VENDOR_ID:
        return VALUE(cl_uint, VENDOR);
    case CL_DEVICE_TYPE:
        return VALUE(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
        return VALUE(cl_bool, CL_TRUE);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int devices(cl_platform_id id, cl_device_type type, cl_uint size, cl_device_id* ids, cl_uint* count) {
    (void)id;
    if (!(type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)))
        return CL_DEVICE_NOT_FOUND;
    if (ids && size)
        ids[0] = (cl_device_id)&device;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int platforms(cl_uint size, cl_platform_id* ids, cl_uint* count) {
    const int node = open(NODE, O_RDWR);
    if (count)
        *count = node >= 0;
    if (node < 0)
        return CL_PLATFORM_NOT_FOUND_KHR;
    close(node);
    table = (cl_icd_dispatch){
        .clGetPlatformInfo = platform_info, .clGetDeviceIDs = devices, .clGetDeviceInfo = device_info};
    if (ids && size)
        ids[0] = (cl_platform_id)&platform;
    return CL_SUCCESS;
}

void* clGetExtensionFunctionAddress(const char* name) {
    return !strcmp(name, "clIcdGetPlatformIDsKHR") ? (void*)platforms
           : !strcmp(name, "clGetPlatformInfo")    ? platform_info
                                                   : NULL;
}
