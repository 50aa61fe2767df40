// A program for `trace` and `isolate`. It prints each platform's name, and fails if there is none. Its arguments are a
// DLL to load first, or a kernel to build on the first platform.

#include <CL/cl_icd.h>
#include <array>
#include <cstdio>
#include <cstring>
#include <windows.h>

namespace {

/// The test loader exports no more than is needed to list the platforms.
const cl_icd_dispatch& calls_of(cl_platform_id platform) {
    return **reinterpret_cast<cl_icd_dispatch**>(platform);
}

bool builds(cl_platform_id platform, const char* source) {
    const cl_icd_dispatch& cl = calls_of(platform);
    cl_device_id device = nullptr;
    if (cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, nullptr) != CL_SUCCESS)
        return false;
    cl_context context = cl.clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_program program = cl.clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    return cl.clBuildProgram(program, 1, &device, nullptr, nullptr, nullptr) == CL_SUCCESS;
}

} // namespace

int main(int count, char** arguments) {
    const bool names_a_dll = count > 1 && std::strstr(arguments[1], ".dll");
    if (names_a_dll && !LoadLibraryA(arguments[1]))
        return 2;
    void* address = reinterpret_cast<void*>(GetProcAddress(LoadLibraryW(L"OpenCL.dll"), "clGetPlatformIDs"));
    std::array<cl_platform_id, 8> platforms{};
    cl_uint found = 0;
    reinterpret_cast<decltype(cl_icd_dispatch::clGetPlatformIDs)>(address)(platforms.size(), platforms.data(), &found);
    for (cl_uint i = 0; i < found; ++i) {
        std::array<char, 256> name{};
        calls_of(platforms[i]).clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, name.size(), name.data(), nullptr);
        std::puts(name.data());
    }
    return found > 0 && (count == 1 || names_a_dll || builds(platforms[0], arguments[1])) ? 0 : 1;
}
