#include "carried/watcher/calls.h"

namespace icd::watcher {
namespace {

constexpr int64_t most_requests = 256;
constexpr size_t smallest_counted_buffer = 1 << 20;

int64_t requests = 0;

struct Name {
    template <class Query, class Handle>
    Name(const WatchedDriver& driver, Query query, Handle handle, cl_uint property) {
        const InCall marker(Call::OwnQuery, driver.number);
        if (!query || !handle || query(handle, property, sizeof text - 1, text, nullptr) != CL_SUCCESS)
            text[0] = '\0';
        text[sizeof text - 1] = '\0';
    }

    char text[512];
};

void report_use(Event event, const WatchedDriver& driver, cl_device_id device) {
    report(event, {driver.path, Name(driver, driver.real.clGetDeviceInfo, device, CL_DEVICE_NAME).text});
}

} // namespace

void note_request(const WatchedDriver& driver, cl_platform_id platform, cl_device_type type, cl_int error,
                  cl_uint count, bool takes) {
    const int64_t serial = __atomic_add_fetch(&requests, 1, __ATOMIC_RELAXED);
    if (serial > most_requests)
        return;
    const bool is_named = platform && error != CL_INVALID_PLATFORM;
    const Name name(driver, driver.real.clGetPlatformInfo, is_named ? platform : driver.first_platform,
                    CL_PLATFORM_NAME);
    report(Event::DevicesAsked, {driver.path, name.text, static_cast<int64_t>(type & 0xffffffff), error, int64_t{count},
                                 int64_t{takes}, serial});
}

void note_context(WatchedDriver& driver, cl_context context, cl_device_id device) {
    if (cl_device_id all[64];
        !device && driver.real.clGetContextInfo &&
        driver.real.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof all, all, nullptr) == CL_SUCCESS)
        device = all[0];
    driver.last_device = device;
    contexts.put(context, device);
    if (!device || driver.real.clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof(cl_ulong), &driver.local_memory,
                                               nullptr) != CL_SUCCESS)
        driver.local_memory = UINT64_MAX;
    report_use(Event::ContextMade, driver, device);
}

void note_launch(const WatchedDriver& driver, cl_command_queue queue) {
    if (has_fresh_failure && recoveries < most_requests) {
        has_fresh_failure = false;
        report(Event::WentOn, {driver.path, ++recoveries});
    }
    const KnownQueue* known = queues.find(queue);
    if (known && known->has_launched)
        return;
    cl_device_id device = known ? known->device : driver.last_device;
    if (!known && driver.real.clGetCommandQueueInfo)
        driver.real.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr);
    queues.put(queue, {device, true});
    report_use(Event::KernelRan, driver, device);
}

void note_buffer(const WatchedDriver& driver, cl_context context, cl_mem buffer, size_t size) {
    if (size >= smallest_counted_buffer)
        large_buffers.put(buffer, {device_of(driver, context), size, 1});
}

} // namespace icd::watcher
