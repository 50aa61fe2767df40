// Reports a failed call with its arguments, and with the limits that the driver states for them.
#pragma once

#include "carried/watcher/calls.h"

#include <type_traits>

namespace icd::watcher {

/// Gathers the particulars of one failed call, and reports them when it goes out of scope.
/// knowledge/call_conditions.cpp reads them by name.
class FailedCall {
public:
    FailedCall(const WatchedDriver& driver, Call call, cl_int error);
    ~FailedCall();

    /// A handle that the driver has just called invalid must not be passed to it again.
    bool may_ask() const;

    void describe_queue(cl_command_queue queue);
    void describe_context(cl_context context);
    void describe_build(cl_program program, const cl_device_id* devices, const char* options);
    void describe_lookup(cl_program program, const char* kernel_name);
    void describe_argument(cl_kernel kernel, cl_uint index, size_t size);
    void describe_launch(cl_kernel kernel, cl_uint dimensions, const size_t* global, const size_t* local);
    void describe_transfer(cl_mem buffer, size_t offset, size_t size);
    void describe_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                        const cl_image_desc* shape);
    void add(const char* name, uint64_t number);

private:
    template <class Number>
    void add_list(const char* name, const Number* numbers, size_t count);
    /// Returns the answer's size. Zero if there is none.
    template <class Query, class... Arguments>
    size_t ask(Query query, Arguments... arguments);
    template <class Value, class Query, class... Arguments>
    void add_answer(const char* name, Query query, Arguments... arguments);
    void add_device();

    const WatchedDriver& driver_;
    Call call_;
    cl_int error_;
    InCall marker_;
    char* memory_; ///< Holds the lines, and then room for one answer. Null where only the error is reported.
    char no_lines_ = '\0';
    Writer lines_;
    cl_device_id device_;
    cl_program unbuilt_ = nullptr;
    const char* options_ = nullptr;
};

template <Call Which, class Result, class... Arguments>
void after_failure(const WatchedDriver& driver, [[maybe_unused]] Result result, cl_int error, Arguments... all) {
    FailedCall failed(driver, Which, error);
    if (!failed.may_ask())
        return;
    [[maybe_unused]] auto first = argument<0>(all...);
    if constexpr (std::is_same_v<decltype(first), cl_command_queue>)
        failed.describe_queue(first);
    else if constexpr (std::is_same_v<decltype(first), cl_context>)
        failed.describe_context(first);

    if constexpr (is_one_of<Which, Call::clBuildProgram, Call::clCompileProgram>) {
        failed.describe_build(first, argument<2>(all...), argument<3>(all...));
    } else if constexpr (Which == Call::clLinkProgram) {
        failed.describe_build(result, argument<2>(all...), argument<3>(all...));
    } else if constexpr (Which == Call::clCreateKernel) {
        failed.describe_lookup(first, argument<1>(all...));
    } else if constexpr (Which == Call::clSetKernelArg) {
        failed.describe_argument(first, argument<1>(all...), argument<2>(all...));
    } else if constexpr (Which == Call::clEnqueueNDRangeKernel) {
        failed.describe_launch(argument<1>(all...), argument<2>(all...), argument<4>(all...), argument<5>(all...));
    } else if constexpr (Which == Call::clEnqueueTask) {
        const size_t one = 1;
        failed.describe_launch(argument<1>(all...), 1, &one, &one);
    } else if constexpr (is_one_of<Which, Call::clEnqueueReadBuffer, Call::clEnqueueWriteBuffer>) {
        failed.describe_transfer(argument<1>(all...), argument<3>(all...), argument<4>(all...));
    } else if constexpr (Which == Call::clEnqueueCopyBuffer) {
        failed.describe_transfer(argument<1>(all...), argument<3>(all...), argument<5>(all...));
        failed.describe_transfer(argument<2>(all...), argument<4>(all...), argument<5>(all...));
    } else if constexpr (Which == Call::clCreateSubBuffer) {
        if (const auto* region = static_cast<const cl_buffer_region*>(argument<3>(all...)))
            failed.describe_transfer(first, region->origin, region->size);
    } else if constexpr (is_one_of<Which, Call::clEnqueueMapBuffer, Call::clEnqueueFillBuffer>) {
        failed.describe_transfer(argument<1>(all...), argument<4>(all...), argument<5>(all...));
    } else if constexpr (Which == Call::clCreateBuffer) {
        failed.add("size", argument<2>(all...));
    } else if constexpr (Which == Call::clCreateBufferWithProperties) {
        failed.add("size", argument<3>(all...));
    } else if constexpr (Which == Call::clCreateImage) {
        failed.describe_image(first, argument<1>(all...), argument<2>(all...), argument<3>(all...));
    } else if constexpr (Which == Call::clCreateImageWithProperties) {
        failed.describe_image(first, argument<2>(all...), argument<3>(all...), argument<4>(all...));
    } else if constexpr (is_one_of<Which, Call::clCreateImage2D, Call::clCreateImage3D>) {
        cl_image_desc shape{};
        shape.image_type = Which == Call::clCreateImage2D ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE3D;
        shape.image_width = argument<3>(all...);
        shape.image_height = argument<4>(all...);
        shape.image_depth = argument<5>(all...);
        failed.describe_image(first, argument<1>(all...), argument<2>(all...), &shape);
    }
}

} // namespace icd::watcher
