// What icd-doctor can see of Cygwin's ocl-icd from outside: its exports and its strings.
#include "host.h"

EXPORT const char* clGetPlatformIDs() {
    return "OCL Icd free software";
}
EXPORT const char* clGetExtensionFunctionAddress() {
    return "/etc/OpenCL/vendors";
}
