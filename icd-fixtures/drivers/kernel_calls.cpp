// The test driver runs real kernels by passing calls on, and spoils them on the way as its settings say.
#include "driver.h"
#include "host.h"
#include "settings.h"

#include <algorithm>
#include <type_traits>

namespace fixture {
namespace {

cl_kernel short_kernel = nullptr; ///< Its last work-group is never run.

const cl_icd_dispatch& backend() {
    static const cl_icd_dispatch calls = [] {
        cl_icd_dispatch found{};
#define FETCH(call) found.call = reinterpret_cast<decltype(found.call)>(backend_function(#call, setting("cache")));
        FETCH(clGetPlatformIDs) BACKEND_CALLS(FETCH) return found;
    }();
    return calls;
}

cl_device_id backend_device() {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    backend().clGetPlatformIDs(1, &platform, nullptr);
    backend().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    return device;
}

template <class Type>
constexpr bool is_handle =
    std::is_same_v<Type, cl_context> || std::is_same_v<Type, cl_command_queue> || std::is_same_v<Type, cl_mem> ||
    std::is_same_v<Type, cl_program> || std::is_same_v<Type, cl_kernel> || std::is_same_v<Type, cl_event>;

template <class Type>
Type inner(Type value) {
    if constexpr (std::is_same_v<Type, cl_device_id>)
        return backend_device();
    else if constexpr (is_handle<Type>)
        return static_cast<Type>(reinterpret_cast<Handle*>(value)->backend_handle);
    else
        return value;
}

template <class Type>
Type outer(Type value) {
    if constexpr (is_handle<Type>)
        return value ? reinterpret_cast<Type>(new Handle{&table(), value}) : nullptr;
    else
        return value;
}

template <auto Call, class Result, class... Arguments>
Result CL_API_CALL passed_on(Arguments... arguments) {
    return outer((backend().*Call)(inner(arguments)...));
}

cl_context CL_API_CALL create_context(const cl_context_properties* /*properties*/, cl_uint /*count*/,
                                      const cl_device_id* /*devices*/,
                                      void(CL_CALLBACK* /*notify*/)(const char*, const void*, size_t, void*),
                                      void* /*data*/, cl_int* error) {
    cl_device_id device = backend_device();
    return outer(backend().clCreateContext(nullptr, 1, &device, nullptr, nullptr, error));
}

cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* error) {
    if (error)
        *error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return size > number_setting("largest_buffer", SIZE_MAX)
               ? nullptr
               : outer(backend().clCreateBuffer(inner(context), flags, size, host, error));
}

cl_int CL_API_CALL build(cl_program program, cl_uint /*count*/, const cl_device_id* /*devices*/, const char* options,
                         void(CL_CALLBACK* /*notify*/)(cl_program, void*), void* /*data*/) {
    misbehave("at_build");
    if (!gets_what_it("needs_to_build"))
        return CL_BUILD_PROGRAM_FAILURE;
    return backend().clBuildProgram(inner(program), 0, nullptr,
                                    ((options ? options : "") + (" " + setting("build_options"))).c_str(), nullptr,
                                    nullptr);
}

cl_kernel CL_API_CALL create_kernel(cl_program program, const char* name, cl_int* error) {
    cl_kernel kernel = outer(backend().clCreateKernel(inner(program), name, error));
    if (name == setting("cuts_short"))
        short_kernel = kernel;
    return kernel;
}

cl_int CL_API_CALL set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    cl_mem buffer = size == sizeof(cl_mem) ? inner(*static_cast<const cl_mem*>(value)) : nullptr;
    return backend().clSetKernelArg(inner(kernel), index, size, buffer ? &buffer : value);
}

cl_int CL_API_CALL launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                          const size_t* global, const size_t* local, cl_uint /*wait_count*/, const cl_event* /*waits*/,
                          cl_event* event) {
    misbehave("at_launch");
    if (local && *local > number_setting("largest_group", SIZE_MAX))
        return CL_INVALID_WORK_GROUP_SIZE;
    static unsigned long long launches = 0;
    launches += kernel == short_kernel ? 1 : 0;
    const bool is_cut = kernel == short_kernel && launches == number_setting("cuts_launch", launches);
    const size_t items = is_cut && local ? std::max(*global - *local, *local) : *global;
    const cl_int error = backend().clEnqueueNDRangeKernel(inner(queue), inner(kernel), dimensions, offset, &items,
                                                          local, 0, nullptr, event);
    if (event)
        *event = outer(*event);
    return error;
}

cl_int CL_API_CALL wait_for(cl_uint /*count*/, const cl_event* events) {
    cl_event event = inner(events[0]);
    return backend().clWaitForEvents(1, &event);
}

cl_int CL_API_CALL event_info(cl_event event, cl_event_info what, size_t size, void* value, size_t* needed) {
    const cl_int error = backend().clGetEventInfo(inner(event), what, size, value, needed);
    if (!setting("events_fail").empty())
        *static_cast<cl_int*>(value) = CL_OUT_OF_HOST_MEMORY;
    return error;
}

cl_int CL_API_CALL event_time(cl_event event, cl_profiling_info what, size_t size, void* value, size_t* needed) {
    const cl_int error = backend().clGetEventProfilingInfo(inner(event), what, size, value, needed);
    if (!setting("events_take_1_ns").empty())
        *static_cast<cl_ulong*>(value) = what == CL_PROFILING_COMMAND_END ? 2 : 1;
    return error;
}

cl_int CL_API_CALL read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                               void* to, cl_uint /*wait_count*/, const cl_event* /*waits*/, cl_event* /*event*/) {
    static unsigned long long large_reads = 0;
    const bool is_skipped = size >= (4 << 20) && ++large_reads == number_setting("skips_download", 0);
    return setting("reads_nothing").empty() && !is_skipped
               ? backend().clEnqueueReadBuffer(inner(queue), inner(buffer), blocks, offset, size, to, 0, nullptr,
                                               nullptr)
               : CL_SUCCESS;
}

} // namespace

cl_int backend_device_info(cl_device_info what, size_t size, void* value, size_t* needed) {
    return backend().clGetDeviceInfo(backend_device(), what, size, value, needed);
}

void add_kernel_calls(cl_icd_dispatch& calls) {
#define PASS_ON(call)                                                                                                  \
    if (!calls.call)                                                                                                   \
        calls.call = passed_on<&cl_icd_dispatch::call>;
    calls.clCreateContext = create_context;
    calls.clCreateBuffer = create_buffer;
    calls.clBuildProgram = build;
    calls.clCreateKernel = create_kernel;
    calls.clSetKernelArg = set_argument;
    calls.clEnqueueNDRangeKernel = launch;
    calls.clWaitForEvents = wait_for;
    calls.clGetEventInfo = event_info;
    calls.clGetEventProfilingInfo = event_time;
    calls.clEnqueueReadBuffer = read_buffer;
    BACKEND_CALLS(PASS_ON)
}

} // namespace fixture
