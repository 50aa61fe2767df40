// Holds one device's context, queue, program and buffers for the length of a measurement.
#pragma once

#include "child/calls.h"
#include "child/sizing.h"

#include <map>
#include <memory>

namespace icd {

using Buffer = std::shared_ptr<_cl_mem>;

/// One pass of a kernel, with its arguments.
struct Launch {
    Operation operation;
    uint64_t groups;
    uint64_t group_size;
    std::vector<Buffer> buffers;
    std::vector<uint32_t> numbers;
    bool driver_chooses_groups = false;
};

/// A context, a queue and the built kernels on one device. Every failed call throws Faulted.
class DeviceSession {
public:
    /// With `tiny`, it builds only the kernel of tiny.cl, which stands for Operation::Write.
    DeviceSession(const Calls& calls, cl_platform_id platform, cl_device_id device, bool tiny, BeginStep begin_step);
    ~DeviceSession();
    DeviceSession(const DeviceSession&) = delete;
    DeviceSession& operator=(const DeviceSession&) = delete;

    const DeviceLimits& limits() const { return limits_; }
    const Shape& shape() const { return shape_; }
    void begin_step(const Step& step);
    void halve_groups() { shape_.group_size /= 2; }

    /// For a kernel that only stores. The others keep the shape's, since their sums go by the group.
    void use_groups_of(Operation kernel, uint64_t size) { group_sizes_[kernel] = size; }

    Buffer make_buffer(uint64_t bytes, cl_mem_flags flags = 0);
    void download(const Buffer& buffer, uint64_t offset, uint64_t bytes, void* to);
    void upload(const Buffer& buffer, uint64_t bytes, const void* from);
    /// Unmapped when the last copy goes.
    std::shared_ptr<void> map(const Buffer& buffer, uint64_t bytes);

    /// A pass of a kernel over the first `bytes` of its buffers.
    Launch prepare(Operation operation, uint64_t bytes, const std::vector<Buffer>& buffers,
                   const std::vector<uint32_t>& numbers) const;
    /// Longer passes are cut into launches of this many bytes, for the sake of display watchdogs.
    void limit_launches_to(uint64_t bytes) { launch_bytes_ = bytes; }
    /// Runs passes back to back and waits for them. Returns the device's time for each, or zeros if it keeps none.
    std::vector<double> run(const std::vector<Launch>& passes);
    void run(const Launch& launch) { run(std::vector<Launch>{launch}); }

private:
    template <class Value>
    Value device_value(cl_device_info what) const;
    void build(const char* source, const std::map<Operation, const char*>& functions);
    void require(cl_int error, std::string_view call) const;
    cl_event enqueue(const Launch& launch, uint64_t first_group, uint64_t groups);
    double await(cl_event event);

    const Calls& cl_;
    cl_device_id device_;
    BeginStep begin_step_;
    Step step_;
    DeviceLimits limits_;
    Shape shape_{};
    std::map<Operation, uint64_t> group_sizes_;
    uint64_t launch_bytes_ = UINT64_MAX;
    cl_context context_ = nullptr;
    cl_command_queue queue_ = nullptr;
    cl_program program_ = nullptr;
    std::map<Operation, cl_kernel> kernels_;
};

} // namespace icd
