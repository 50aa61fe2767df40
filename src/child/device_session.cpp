#include "child/device_session.h"

#include "base/ranges.h"
#include "os/memory.h"

#include <array>

namespace icd {
namespace {

const char* const kernel_source =
#include "kernels.inc"
    ;

const char* const tiny_source =
#include "tiny.inc"
    ;

constexpr size_t longest_build_log = 16 << 10;

unsigned run_of(const Shape& shape, Operation kernel) {
    return kernel == Operation::Read || kernel == Operation::Check ? shape.sum_run : shape.store_run;
}

} // namespace

template <class Value>
Value DeviceSession::device_value(cl_device_info what) const {
    Value value{};
    cl_.clGetDeviceInfo(device_, what, sizeof value, &value, nullptr);
    return value;
}

DeviceSession::DeviceSession(const Calls& calls, cl_platform_id platform, cl_device_id device, bool tiny,
                             BeginStep begin_step)
    : cl_(calls), device_(device), begin_step_(std::move(begin_step)) {
    limits_.is_cpu = (device_value<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
    limits_.has_vector_units = limits_.is_cpu && device_value<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT) > 1;
    limits_.shares_host_memory = limits_.is_cpu || device_value<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
    limits_.largest_group = device_value<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE);
    limits_.memory = device_value<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
    limits_.largest_buffer = device_value<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    limits_.cache = device_value<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    limits_.local_memory = device_value<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
    // Only the embedded profile may go without. Any other device that says so has lost its compiler.
    const auto profile = device_value<std::array<char, 32>>(CL_DEVICE_PROFILE);
    const bool may_lack_compiler =
        starts_with({profile.data(), profile.size()}, "EMBEDDED") ||
        (device_value<cl_device_type>(CL_DEVICE_TYPE) & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) == 0;
    limits_.has_compiler = !may_lack_compiler || device_value<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE) != 0;
    shape_ = shape_for(limits_);

    this->begin_step({Step::CreatingContext});
    cl_int error = CL_SUCCESS;
    const std::array<cl_context_properties, 3> properties{CL_CONTEXT_PLATFORM,
                                                          reinterpret_cast<cl_context_properties>(platform), 0};
    context_ = cl_.clCreateContext(properties.data(), 1, &device_, nullptr, nullptr, &error);
    require(error, "clCreateContext");
    queue_ = cl_.clCreateCommandQueue(context_, device_, CL_QUEUE_PROFILING_ENABLE, &error);
    if (error != CL_SUCCESS)
        queue_ = cl_.clCreateCommandQueue(context_, device_, 0, &error);
    require(error, "clCreateCommandQueue");
    if (limits_.has_compiler && tiny)
        build(tiny_source, {{Operation::Write, "stamp_words"}});
    else if (limits_.has_compiler)
        build(kernel_source, {{Operation::Write, "write_words"},
                              {Operation::Read, "read_words"},
                              {Operation::Copy, "copy_words"},
                              {Operation::Triad, "triad_words"},
                              {Operation::Check, "check_words"}});
}

DeviceSession::~DeviceSession() {
    for (const auto& [name, kernel] : kernels_)
        cl_.clReleaseKernel(kernel);
    if (program_)
        cl_.clReleaseProgram(program_);
    cl_.clReleaseCommandQueue(queue_);
    cl_.clReleaseContext(context_);
}

void DeviceSession::begin_step(const Step& step) {
    step_ = step;
    begin_step_(step);
}

void DeviceSession::require(cl_int error, std::string_view call) const {
    if (error != CL_SUCCESS)
        throw Faulted({KernelFault::CallFailed, step_, std::string(call), error});
}

void DeviceSession::build(const char* source, const std::map<Operation, const char*>& functions) {
    begin_step({Step::Building});
    cl_int error = CL_SUCCESS;
    program_ = cl_.clCreateProgramWithSource(context_, 1, &source, nullptr, &error);
    require(error, "clCreateProgramWithSource");
    const std::string options =
        format("-w -DWIDTH={} -DSTORE_RUN={} -DSUM_RUN={} -DLARGEST_GROUP={} -DSTREAMING={:d}", shape_.width,
               shape_.store_run, shape_.sum_run, shape_.group_size, shape_.streaming);
    error = cl_.clBuildProgram(program_, 1, &device_, options.c_str(), nullptr, nullptr);
    if (error != CL_SUCCESS) {
        size_t size = 0;
        cl_.clGetProgramBuildInfo(program_, device_, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
        std::string log(std::min<size_t>(size, 16 << 20), '\0');
        cl_.clGetProgramBuildInfo(program_, device_, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr);
        throw Faulted({KernelFault::BuildFailed, step_, "clBuildProgram", error,
                       trim(until_nul(log).substr(0, longest_build_log))});
    }
    for (const auto& [operation, function] : functions) {
        cl_kernel kernel = cl_.clCreateKernel(program_, function, &error);
        require(error, "clCreateKernel");
        kernels_[operation] = kernel;
    }
}

Buffer DeviceSession::make_buffer(uint64_t bytes, cl_mem_flags flags) {
    cl_int error = CL_SUCCESS;
    // With small pages, a processor spends much of its time on page faults and address translation.
    const std::shared_ptr<void> pages =
        limits_.has_vector_units && flags == 0 ? os::allocate_huge_pages(bytes) : nullptr;
    cl_mem buffer = cl_.clCreateBuffer(context_, CL_MEM_READ_WRITE | (pages ? CL_MEM_USE_HOST_PTR : flags), bytes,
                                       pages.get(), &error);
    require(error, "clCreateBuffer");
    return {buffer, [this, pages](cl_mem released) {
                cl_.clFinish(queue_);
                cl_.clReleaseMemObject(released);
            }};
}

void DeviceSession::download(const Buffer& buffer, uint64_t offset, uint64_t bytes, void* to) {
    require(cl_.clEnqueueReadBuffer(queue_, buffer.get(), CL_TRUE, offset, bytes, to, 0, nullptr, nullptr),
            "clEnqueueReadBuffer");
}

void DeviceSession::upload(const Buffer& buffer, uint64_t bytes, const void* from) {
    require(cl_.clEnqueueWriteBuffer(queue_, buffer.get(), CL_TRUE, 0, bytes, from, 0, nullptr, nullptr),
            "clEnqueueWriteBuffer");
    require(cl_.clFinish(queue_), "clFinish"); // A blocking write may return once the data is staged.
}

std::shared_ptr<void> DeviceSession::map(const Buffer& buffer, uint64_t bytes) {
    cl_int error = CL_SUCCESS;
    void* address = cl_.clEnqueueMapBuffer(queue_, buffer.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0,
                                           nullptr, nullptr, &error);
    require(error, "clEnqueueMapBuffer");
    return {address, [this, buffer](void* mapped) {
                cl_.clEnqueueUnmapMemObject(queue_, buffer.get(), mapped, 0, nullptr, nullptr);
                cl_.clFinish(queue_);
            }};
}

Launch DeviceSession::prepare(Operation operation, uint64_t bytes, const std::vector<Buffer>& buffers,
                              const std::vector<uint32_t>& numbers) const {
    Shape shape = shape_;
    shape.group_size = group_sizes_.count(operation) > 0 ? group_sizes_.at(operation) : shape.group_size;
    return {operation, bytes / shape.group_bytes(run_of(shape, operation)), shape.group_size, buffers, numbers};
}

cl_event DeviceSession::enqueue(const Launch& launch, uint64_t first_group, uint64_t groups) {
    cl_kernel kernel = kernels_.at(launch.operation);
    cl_uint position = 0;
    const auto pass = [&](size_t size, const void* value) {
        require(cl_.clSetKernelArg(kernel, position++, size, value), "clSetKernelArg");
    };
    // An argument, not a global offset, for which PoCL would compile the kernel again.
    const auto first = static_cast<cl_uint>(first_group);
    pass(sizeof first, &first);
    for (const Buffer& buffer : launch.buffers) {
        cl_mem handle = buffer.get();
        pass(sizeof(cl_mem), &handle);
    }
    for (const uint32_t number : launch.numbers)
        pass(sizeof number, &number);
    const size_t local = launch.group_size;
    const size_t global = groups * local;
    cl_event event = nullptr;
    require(cl_.clEnqueueNDRangeKernel(queue_, kernel, 1, nullptr, &global,
                                       launch.driver_chooses_groups ? nullptr : &local, 0, nullptr, &event),
            "clEnqueueNDRangeKernel");
    return event;
}

double DeviceSession::await(cl_event event) {
    const std::shared_ptr<_cl_event> owned(event, cl_.clReleaseEvent);
    const cl_int waited = cl_.clWaitForEvents(1, &event);
    // Some drivers report success from every call, and admit the failure only here.
    cl_int status = CL_COMPLETE;
    require(cl_.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr),
            "clGetEventInfo");
    require(std::min(status, CL_SUCCESS), "the kernel's event");
    require(waited, "clWaitForEvents");
    cl_ulong start = 0;
    cl_ulong end = 0;
    cl_.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr);
    cl_.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr);
    return end > start ? static_cast<double>(end - start) / 1e9 : 0;
}

std::vector<double> DeviceSession::run(const std::vector<Launch>& passes) {
    const Launch& model = passes.front();
    const uint64_t slice = std::max<uint64_t>(launch_bytes_ / shape_.group_bytes(run_of(shape_, model.operation)) *
                                                  (shape_.group_size / model.group_size),
                                              1);
    std::vector<double> seconds(passes.size());
    if (slice < model.groups) {
        for (size_t i = 0; i < passes.size(); ++i)
            for (uint64_t first = 0; first < model.groups; first += slice) {
                seconds[i] += await(enqueue(passes[i], first, std::min(slice, model.groups - first)));
                begin_step_(step_);
            }
        return seconds;
    }
    const std::vector<cl_event> events =
        mapped(passes, [&](const Launch& pass) { return enqueue(pass, 0, pass.groups); });
    require(cl_.clFlush(queue_), "clFlush");
    for (size_t i = 0; i < passes.size(); ++i) {
        seconds[i] = await(events[i]);
        begin_step_(step_);
    }
    return seconds;
}

} // namespace icd
