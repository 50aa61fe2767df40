#include "carried/watcher/failures.h"

#include "carried/watcher/host.h"

namespace icd::watcher {
namespace {

constexpr size_t room_for_answer = 1 << 20; ///< A driver gives all of its log, or none.
constexpr size_t memory_size = longest_field + room_for_answer;
constexpr int most_described = 256; ///< A tuner fails on purpose, thousands of times.

int described = 0;

} // namespace

FailedCall::FailedCall(const WatchedDriver& driver, Call call, cl_int error)
    : driver_(driver), call_(call), error_(error), marker_(Call::OwnQuery, driver.number),
      memory_(described < most_described ? map_memory(memory_size) : nullptr),
      lines_(memory_ ? memory_ : &no_lines_, memory_ ? longest_field : 1), device_(driver.last_device) {}

template <class Query, class... Arguments>
size_t FailedCall::ask(Query query, Arguments... arguments) {
    char* answer = memory_ + longest_field;
    size_t size = 0;
    if (!query || query(arguments..., room_for_answer - 1, answer, &size) != CL_SUCCESS || size >= room_for_answer)
        size = 0;
    answer[size] = '\0';
    return size;
}

template <class Number>
void FailedCall::add_list(const char* name, const Number* numbers, size_t count) {
    lines_.add(name).add("=");
    for (size_t i = 0; i < count; ++i)
        lines_.add(i > 0 ? " " : "").add(static_cast<int64_t>(numbers[i]));
    lines_.add("\n");
}

template <class Value, class Query, class... Arguments>
void FailedCall::add_answer(const char* name, Query query, Arguments... arguments) {
    const size_t size = ask(query, arguments...);
    if constexpr (std::is_same_v<Value, char>) {
        if (size > 0)
            lines_.add(name).add("=").add(memory_ + longest_field, 4096).add("\n");
    } else if (size > 0) {
        add_list(name, reinterpret_cast<const Value*>(memory_ + longest_field), size / sizeof(Value));
    }
}

/// Adds the answer under the name that OpenCL has for it.
#define ADD_ANSWER(Value, property, query, ...) add_answer<Value>(#property, driver_.real.query, __VA_ARGS__, property)

void FailedCall::add_device() {
    ADD_ANSWER(char, CL_DEVICE_NAME, clGetDeviceInfo, device_);
    ADD_ANSWER(size_t, CL_DEVICE_MAX_WORK_GROUP_SIZE, clGetDeviceInfo, device_);
    ADD_ANSWER(size_t, CL_DEVICE_MAX_WORK_ITEM_SIZES, clGetDeviceInfo, device_);
    ADD_ANSWER(cl_uint, CL_DEVICE_ADDRESS_BITS, clGetDeviceInfo, device_);
    ADD_ANSWER(cl_ulong, CL_DEVICE_LOCAL_MEM_SIZE, clGetDeviceInfo, device_);
    ADD_ANSWER(cl_ulong, CL_DEVICE_GLOBAL_MEM_SIZE, clGetDeviceInfo, device_);
    ADD_ANSWER(cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE, clGetDeviceInfo, device_);
    uint64_t held = 0;
    large_buffers.for_each([&](const KnownBuffer& buffer) { held += buffer.device == device_ ? buffer.size : 0; });
    add("allocated", held);
}

FailedCall::~FailedCall() {
    const bool knows_device = may_ask() && device_;
    if (knows_device)
        add_device();
    const bool has_log = knows_device && unbuilt_ &&
                         ask(driver_.real.clGetProgramBuildInfo, unbuilt_, device_, CL_PROGRAM_BUILD_LOG) > 0;
    if (report(Event::CallFailed, {driver_.path, call_names[static_cast<int>(call_)], error_, lines_.text(), options_,
                                   has_log ? memory_ + longest_field : "", recoveries}))
        __atomic_add_fetch(&described, 1, __ATOMIC_RELAXED);
    has_fresh_failure = true;
    if (memory_)
        unmap_memory(memory_, memory_size);
}

bool FailedCall::may_ask() const {
    for (const cl_int of_a_handle : {CL_INVALID_PLATFORM, CL_INVALID_DEVICE, CL_INVALID_CONTEXT,
                                     CL_INVALID_COMMAND_QUEUE, CL_INVALID_PROGRAM, CL_INVALID_KERNEL})
        if (error_ == of_a_handle)
            return false;
    return memory_ != nullptr;
}

void FailedCall::add(const char* name, uint64_t number) {
    add_list(name, &number, 1);
}

void FailedCall::describe_queue(cl_command_queue queue) {
    if (const KnownQueue* known = queues.find(queue))
        device_ = known->device;
}

void FailedCall::describe_context(cl_context context) {
    device_ = device_of(driver_, context);
}

void FailedCall::describe_build(cl_program program, const cl_device_id* devices, const char* options) {
    unbuilt_ = program;
    device_ = devices && error_ != CL_INVALID_VALUE ? *devices : device_;
    options_ = options;
}

void FailedCall::describe_lookup(cl_program program, const char* kernel_name) {
    lines_.add("CL_KERNEL_FUNCTION_NAME=").add(kernel_name, 256).add("\n");
    if (error_ == CL_INVALID_KERNEL_NAME)
        ADD_ANSWER(char, CL_PROGRAM_KERNEL_NAMES, clGetProgramInfo, program);
}

void FailedCall::describe_argument(cl_kernel kernel, cl_uint index, size_t size) {
    ADD_ANSWER(char, CL_KERNEL_FUNCTION_NAME, clGetKernelInfo, kernel);
    ADD_ANSWER(cl_uint, CL_KERNEL_NUM_ARGS, clGetKernelInfo, kernel);
    add("index", index);
    add("size", size);
    if (error_ == CL_INVALID_ARG_INDEX)
        return;
    ADD_ANSWER(char, CL_KERNEL_ARG_NAME, clGetKernelArgInfo, kernel, index);
    ADD_ANSWER(char, CL_KERNEL_ARG_TYPE_NAME, clGetKernelArgInfo, kernel, index);
    ADD_ANSWER(cl_uint, CL_KERNEL_ARG_ADDRESS_QUALIFIER, clGetKernelArgInfo, kernel, index);
}

void FailedCall::describe_launch(cl_kernel kernel, cl_uint dimensions, const size_t* global, const size_t* local) {
    ADD_ANSWER(char, CL_KERNEL_FUNCTION_NAME, clGetKernelInfo, kernel);
    ADD_ANSWER(cl_uint, CL_KERNEL_NUM_ARGS, clGetKernelInfo, kernel);
    ADD_ANSWER(size_t, CL_KERNEL_WORK_GROUP_SIZE, clGetKernelWorkGroupInfo, kernel, device_);
    ADD_ANSWER(size_t, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, clGetKernelWorkGroupInfo, kernel, device_);
    ADD_ANSWER(cl_ulong, CL_KERNEL_LOCAL_MEM_SIZE, clGetKernelWorkGroupInfo, kernel, device_);
    add("work_dim", dimensions);
    if (global && dimensions <= 3)
        add_list("global_work_size", global, dimensions);
    if (local && dimensions <= 3)
        add_list("local_work_size", local, dimensions);
    const uint64_t* set = kernels.find(kernel);
    if (!set || *set == UINT64_MAX || error_ != CL_INVALID_KERNEL_ARGS)
        return;
    const auto first_unset = static_cast<cl_uint>(__builtin_ctzll(~*set));
    add("index", first_unset);
    ADD_ANSWER(char, CL_KERNEL_ARG_NAME, clGetKernelArgInfo, kernel, first_unset);
}

void FailedCall::describe_transfer(cl_mem buffer, size_t offset, size_t size) {
    const bool knows_size =
        error_ != CL_INVALID_MEM_OBJECT && ask(driver_.real.clGetMemObjectInfo, buffer, CL_MEM_SIZE) == sizeof(size_t);
    const size_t room = knows_size ? *reinterpret_cast<const size_t*>(memory_ + longest_field) : SIZE_MAX;
    if (error_ == CL_MISALIGNED_SUB_BUFFER_OFFSET)
        ADD_ANSWER(cl_uint, CL_DEVICE_MEM_BASE_ADDR_ALIGN, clGetDeviceInfo, device_);
    else if (offset <= room && size <= room - offset) // A copy has another end, which may be the faulty one.
        return;
    add("offset", offset);
    add("size", size);
    add("CL_MEM_SIZE", room);
}

void FailedCall::describe_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                                const cl_image_desc* shape) {
    if (!format || !shape || !device_)
        return;
    add("image_channel_order", format->image_channel_order);
    add("image_channel_data_type", format->image_channel_data_type);
    const size_t sizes[] = {shape->image_width, shape->image_height, shape->image_depth};
    if (shape->image_type == CL_MEM_OBJECT_IMAGE3D) {
        add_list("image_size", sizes, 3);
        ADD_ANSWER(size_t, CL_DEVICE_IMAGE3D_MAX_WIDTH, clGetDeviceInfo, device_);
        ADD_ANSWER(size_t, CL_DEVICE_IMAGE3D_MAX_HEIGHT, clGetDeviceInfo, device_);
        ADD_ANSWER(size_t, CL_DEVICE_IMAGE3D_MAX_DEPTH, clGetDeviceInfo, device_);
    } else if (shape->image_type != CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        const bool is_flat =
            shape->image_type == CL_MEM_OBJECT_IMAGE2D || shape->image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
        add_list("image_size", sizes, is_flat ? 2 : 1);
        if (shape->image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY || shape->image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
            add("image_array_size", shape->image_array_size);
            ADD_ANSWER(size_t, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, clGetDeviceInfo, device_);
        }
        ADD_ANSWER(size_t, CL_DEVICE_IMAGE2D_MAX_WIDTH, clGetDeviceInfo, device_);
        ADD_ANSWER(size_t, CL_DEVICE_IMAGE2D_MAX_HEIGHT, clGetDeviceInfo, device_);
    }
    constexpr cl_uint most_formats = 512;
    auto* formats = reinterpret_cast<cl_image_format*>(memory_ + longest_field);
    cl_uint count = 0;
    const cl_mem_flags access = flags & (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
    if (driver_.real.clGetSupportedImageFormats &&
        driver_.real.clGetSupportedImageFormats(context, access != 0 ? access : CL_MEM_READ_WRITE, shape->image_type,
                                                most_formats, formats, &count) == CL_SUCCESS &&
        count <= most_formats)
        add_list("image_formats", reinterpret_cast<const cl_uint*>(formats), size_t{2} * count);
}

} // namespace icd::watcher
