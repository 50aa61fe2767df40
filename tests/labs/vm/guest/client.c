// Prints "sees NAME" for each platform's first device, and "computes" after a CPU device has run a kernel.
// Then it prints "done", and with an argument it stays, as a service would.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <unistd.h>

static int computes(cl_device_id device) {
    const char* source = "kernel void k(global int *out) { *out = 42; }";
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, "", NULL, NULL))
        return 0;
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    int result = 0;
    cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof result, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &out);
    clEnqueueTask(queue, kernel, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL);
    return result == 42;
}

int main(int argc, char** argv) {
    (void)argv;
    setlinebuf(stdout);
    cl_platform_id platforms[8];
    cl_uint count = 0;
    clGetPlatformIDs(8, platforms, &count);
    for (cl_uint i = 0; i < count; i++) {
        cl_device_id device;
        cl_device_type type;
        char name[256];
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL))
            continue;
        clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
        clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
        printf("client sees %s\n", name);
        if (type & CL_DEVICE_TYPE_CPU)
            puts(computes(device) ? "client computes" : "client cannot compute");
    }
    puts("client done");
    if (argc > 1)
        pause();
}
