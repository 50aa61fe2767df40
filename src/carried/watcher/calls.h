// Reports what a program gets from each driver. A launch or an argument costs one look in a table.
#pragma once

#include "carried/watcher/handles.h"
#include "carried/watcher/report.h"

namespace icd::watcher {

void note_request(const WatchedDriver& driver, cl_platform_id platform, cl_device_type type, cl_int error,
                  cl_uint count, bool takes);
void note_context(WatchedDriver& driver, cl_context context, cl_device_id device);
void note_launch(const WatchedDriver& driver, cl_command_queue queue);
void note_buffer(const WatchedDriver& driver, cl_context context, cl_mem buffer, size_t size);

template <Call Which, Call... These>
constexpr bool is_one_of = ((Which == These) || ...);

/// The argument at this place in the call's list.
template <size_t Place, class First, class... Rest>
auto argument(First first, Rest... rest) {
    if constexpr (Place == 0)
        return first;
    else
        return argument<Place - 1>(rest...);
}

/// A query fails in the normal course of things, so it counts as a request either way.
template <Call Which>
constexpr bool is_request =
    is_one_of<Which, Call::clGetDeviceIDs, Call::clGetDeviceInfo, Call::clCreateContextFromType>;

template <Call Which, class... Arguments>
void after_request(const WatchedDriver& driver, [[maybe_unused]] cl_int error, Arguments... all) {
    if constexpr (Which == Call::clGetDeviceIDs) {
        const cl_uint* count = argument<4>(all...);
        const cl_uint found = error != CL_SUCCESS ? 0 : count ? *count : 1;
        note_request(driver, argument<0>(all...), argument<1>(all...), error, found, argument<3>(all...) != nullptr);
    } else if constexpr (Which == Call::clCreateContextFromType) {
        note_request(driver, platform_in(argument<0>(all...)), argument<1>(all...), error, error == CL_SUCCESS, true);
    } else {
        report(Event::PropertyAsked, {driver.path, int64_t{argument<1>(all...)}});
    }
}

template <Call Which, class Result, class... Arguments>
void after_success([[maybe_unused]] WatchedDriver& driver, [[maybe_unused]] Result result,
                   [[maybe_unused]] Arguments... all) {
    [[maybe_unused]] const auto first = argument<0>(all...);
    if constexpr (is_one_of<Which, Call::clEnqueueNDRangeKernel, Call::clEnqueueTask>) {
        note_launch(driver, first);
    } else if constexpr (is_one_of<Which, Call::clSetKernelArg, Call::clSetKernelArgSVMPointer>) {
        if (uint64_t* set = kernels.find(first); set && argument<1>(all...) < 64)
            *set |= uint64_t{1} << argument<1>(all...);
        if constexpr (Which == Call::clSetKernelArg) // PoCL takes this, and aborts when the kernel runs.
            if (!argument<3>(all...) && driver.last_device && argument<2>(all...) > driver.local_memory)
                report(Event::LocalExcess,
                       {static_cast<int64_t>(argument<2>(all...)), static_cast<int64_t>(driver.local_memory)});
    } else if constexpr (Which == Call::clCreateContext) {
        note_context(driver, result, *argument<2>(all...));
    } else if constexpr (Which == Call::clCreateContextFromType) {
        note_context(driver, result, nullptr);
    } else if constexpr (is_one_of<Which, Call::clCreateCommandQueue, Call::clCreateCommandQueueWithProperties>) {
        queues.put(result, {argument<1>(all...), false});
    } else if constexpr (Which == Call::clCreateKernel) {
        kernels.put(result, 0);
    } else if constexpr (Which == Call::clCreateKernelsInProgram) {
        const cl_uint* made = argument<3>(all...);
        for (cl_uint i = 0; argument<2>(all...) && i < (made ? *made : argument<1>(all...)); ++i)
            kernels.put(argument<2>(all...)[i], 0);
    } else if constexpr (Which == Call::clCloneKernel) {
        kernels.forget(result); // A released kernel's address comes back.
    } else if constexpr (Which == Call::clCreateBuffer) {
        note_buffer(driver, first, result, argument<2>(all...));
    } else if constexpr (Which == Call::clCreateBufferWithProperties) {
        note_buffer(driver, first, result, argument<3>(all...));
    } else if constexpr (is_one_of<Which, Call::clRetainMemObject, Call::clReleaseMemObject>) {
        KnownBuffer* buffer = large_buffers.find(first);
        if (buffer && (Which == Call::clRetainMemObject ? ++buffer->references : --buffer->references) == 0)
            large_buffers.forget(first);
    } else if constexpr (is_one_of<Which, Call::clFinish, Call::clWaitForEvents>) {
        if (has_inherited_opencl())
            report(Event::Waited, {});
    } else if constexpr (is_one_of<Which, Call::clEnqueueReadBuffer, Call::clEnqueueMapBuffer>) {
        if (has_inherited_opencl() && argument<2>(all...) == CL_TRUE)
            report(Event::Waited, {});
    }
}

} // namespace icd::watcher
