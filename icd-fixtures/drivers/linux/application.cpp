// A program that brings its own loader, in ../lib, and prints how many platforms it sees.
#include <CL/cl.h>
#include <cstdio>

int main() {
    cl_uint count = 0;
    clGetPlatformIDs(0, nullptr, &count);
    std::printf("%u\n", count);
}
