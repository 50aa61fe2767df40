"""A failed call is set beside the limit that it broke. The driver is the real PoCL."""

import os
import re
import signal

import pytest

from machine import replay
from test_trace import built, traced
from test_watching import started

PROGRAM = """#include <CL/cl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
cl_platform_id platform; cl_device_id device; cl_context context; cl_command_queue queue; cl_program program; cl_kernel kernel; cl_mem buffer; cl_int error;
const char* source = "kernel void blur(global int* out, int radius) { *out = radius; }"
                     "kernel __attribute__((reqd_work_group_size(8, 1, 1))) void tiled() {} kernel void staged(local int* tile) { *tile = 1; }";
int launch(int dimensions, size_t* global, size_t* local) { return clEnqueueNDRangeKernel(queue, kernel, dimensions, 0, global, local, 0, 0, 0); }
int ready() { return clSetKernelArg(kernel, 1, 4, &error); }
int run() { return ready() || launch(1, (size_t[]){1}, 0) || clFinish(queue); }
int image(cl_channel_order order, size_t width) {
    return !clCreateImage(context, 0, &(cl_image_format){order, CL_FLOAT}, &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, width, 8}, 0, &error);
}
void* wait_for_ever(void* unused) { cl_event never = clCreateUserEvent(context, 0); clWaitForEvents(1, &never); }
void crash(int number) { signal(SIGINT, SIG_DFL); abort(); }
int main() {
    clGetPlatformIDs(1, &platform, 0); clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, 0);
    context = clCreateContext(0, 1, &device, 0, 0, 0); queue = clCreateCommandQueue(context, device, 0, 0);
    program = clCreateProgramWithSource(context, 1, &source, 0, 0); clBuildProgram(program, 0, 0, "-cl-kernel-arg-info", 0, 0);
    kernel = clCreateKernel(program, "blur", 0); buffer = clCreateBuffer(context, 0, 64, 0, 0); clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    return !!(%s);
}"""


@pytest.fixture
def doing(m):
    m.entry("pocl.icd", "libpocl.so.2\n")
    m.env |= {"OCL_ICD_VENDORS": f"{m.vendors}/", "POCL_CACHE_DIR": str(m.shared / "cache")}
    return lambda work: built(m, "bin/app", PROGRAM % work, "-lOpenCL", "-pthread")


@pytest.mark.parametrize(("work", "words"), [
    ("ready() || launch(2, (size_t[]){128, 128}, (size_t[]){128, 128})", r"kernel blur asked for work-groups of 16,384 \(128 x 128\); this device allows 4,096"),
    ("ready() || launch(1, (size_t[]){100}, (size_t[]){64})", "work-groups of 64, which do not divide its global size of 100"),
    ('kernel = clCreateKernel(program, "tiled", 0), launch(1, (size_t[]){16}, (size_t[]){4})', "kernel tiled asked for work-groups of 4; its source requires 8 x 1 x 1"),
    ("launch(1, (size_t[]){1}, 0)", r"argument 1 \(radius\) of kernel blur was not set"),
    ("clSetKernelArg(kernel, 1, 8, &buffer)", r"argument 1 \(radius\) of kernel blur was given 8 bytes; its type, int, has 4"),
    ("clSetKernelArg(kernel, 2, 4, &error)", "argument 2 of kernel blur, which has 2 arguments"),
    ('!clCreateKernel(program, "Blur", 0)', "asked for kernel Blur; what it built has blur, tiled and staged"),
    ("!clCreateBuffer(context, 0, 1L << 40, 0, 0)", r"asked for a buffer of 1 TiB; this device allows [\d.]+ [GM]iB in one"),
    ("clEnqueueReadBuffer(queue, buffer, 1, 60, 8, &platform, 0, 0, 0)", "8 bytes from offset 60; the buffer has 64"),
    ("clEnqueueCopyBuffer(queue, clCreateBuffer(context, 0, 999, 0, 0), buffer, 0, 0, 200, 0, 0, 0)", "200 bytes from offset 0; the buffer has 64"),
    ("!clCreateBuffer(context, 0, -4L, 0, 0)", "(?s)a buffer of -4 bytes.*may be empty"),
    ("run(), launch(1, (size_t[]){100}, (size_t[]){64}), run(), !clCreateBuffer(context, 0, 1L << 40, 0, 0)", "a buffer of 1 TiB"),
    ("image(CL_RGBA, 1 << 24)", "an image of 16,777,216 x 8; this device allows 1 to"),
    ("image(CL_DEPTH, 8)", "CL_DEPTH and CL_FLOAT; this device has that data type only with .*CL_RGBA"),
])
def test_a_breach(m, doing, work, words):
    assert re.search(words, traced(m, doing(work)).only("error program-call-failed"))


def test_the_total_leaves_out_what_was_released(m, doing):
    work = """({ cl_mem old = clCreateBuffer(context, 0, 4 << 20, 0, 0), kept = clCreateBuffer(context, 0, 2 << 20, 0, 0);
                 clRetainMemObject(kept); clReleaseMemObject(kept); clReleaseMemObject(old); !clCreateBuffer(context, 0, 0, 0, 0); })"""
    assert traced(m, doing(work))["program"]["failures"][0]["particulars"]["allocated"] == str(2 << 20)


def test_a_failure_that_is_got_over_is_no_error(m, doing):
    assert not traced(m, doing("ready(), launch(1, (size_t[]){100}, (size_t[]){64}), run()"), status=0).problems()
    program = doing('clCreateKernel(program, "none", 0), clCreateContext(0, 1, &device, 0, 0, 0), 1')
    assert "No call failed" not in m.run("trace", "--", program, status=1).stderr


def test_local_memory_that_the_driver_takes_and_dies_of(m, doing):
    work = 'kernel = clCreateKernel(program, "staged", 0), clSetKernelArg(kernel, 0, 1 << 28, 0), launch(1, (size_t[]){1}, 0) || clFinish(queue)'
    assert "268,435,456 bytes of local memory" in traced(m, doing(work)).only("error program-crashes")


def test_a_null_platform(m):
    m.entry("a.icd", ""), m.entry("b.icd", "")
    for name, kind in zip(os.listdir(m.vendors), ("cpu", "gpu")):  # In the order that the loader meets them.
        m.registered(name[0], type=kind)
    program = built(m, "bin/app", "int main() { unsigned n; return !!clGetDeviceIDs(0L, 4L, 0, 0L, &n); }", "-Wl,-z,now", "-lOpenCL")
    text = traced(m, program, OCL_ICD_VENDORS=m.vendors, OCL_ICD_PLATFORM_SORT="none").only("error wrong-platform")
    assert re.search(r"looks only at \w, and", text) and "gave clGetDeviceIDs no platform" in text


def test_an_exit_while_another_thread_waits_is_no_crash(m, doing):
    program = doing("({ pthread_t t; run(); pthread_create(&t, 0, wait_for_ever, 0); usleep(200000); %s; 0; })" % "syscall(231, 0)")
    assert not traced(m, program, status=0).problems() and not traced(m, "sh", "-c", f"{program}; true", status=0).problems()


def test_a_crash_after_ctrl_c_is_a_crash(m, doing):
    with started(m, *m.command("trace", "--", doing('run(), signal(SIGINT, crash), write(1, "\\n", 1), pause()'))) as doctor:
        doctor.stdout.readline()
        os.killpg(doctor.pid, signal.SIGINT)
        assert "error[program-crashes]: app was killed by SIGABRT" in doctor.communicate(timeout=60)[1] and doctor.returncode == 1


def test_explain_shares_the_conditions():
    for name in ("-54", "cl_invalid_work_group_size", "INVALID_WORK_GROUP_SIZE", "CL_INVALID_WORK_GROUP_SIZE (-54)"):
        error = replay("explain", name)["opencl_error"]
        assert error["number"] == -54 and any("CL_KERNEL_WORK_GROUP_SIZE" in rule for rule in error["conditions"])
    assert replay("explain", "-1001")["opencl_error"]["next"] == "icd-doctor"
