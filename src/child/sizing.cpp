#include "child/sizing.h"

#include <algorithm>
#include <numeric>

namespace icd {
namespace {

constexpr uint64_t mebibyte = 1 << 20;
constexpr uint64_t times_the_cache = 4;

/// GPUs under-report their cache: an H100 says 4 MB, and has 50.
uint64_t likely_cache(const DeviceLimits& device) {
    return std::max(device.cache, device.is_cpu ? 0 : 32 * mebibyte);
}

} // namespace

Shape shape_for(const DeviceLimits& device) {
    if (device.has_vector_units)
        return {16, 4096, 4096, 1, true};
    uint64_t group_size = device.is_cpu ? 256 : 1024;
    constexpr uint64_t local_bytes_per_item = 16; // Twice what check_words declares, since compilers keep some.
    const uint64_t fitting = device.local_memory == 0 ? group_size : device.local_memory / local_bytes_per_item;
    while (group_size > std::max<uint64_t>(std::min(device.largest_group, fitting), 1))
        group_size /= 2;
    return {4, 1, 4, group_size, false};
}

uint64_t buffer_size_for(const DeviceLimits& device, const KernelTask& task, double rate, uint64_t free_host_memory,
                         uint64_t granule) {
    constexpr double longest_pass_seconds = 0.08;
    constexpr uint64_t largest_indexed = uint64_t{32} << 30; // The kernels count vectors in 32 bits.
    const uint64_t memory = device.shares_host_memory ? std::min(device.memory, free_host_memory) : device.memory;
    // Unasked, the three buffers take a quarter of the memory at most.
    uint64_t size = std::min(task.buffer_bytes, memory * 3 / 10);
    if (task.buffer_bytes == 0) {
        const uint64_t wanted = task.quick
                                    ? 4 * mebibyte
                                    : std::max((device.is_cpu ? 192 : 2048) * mebibyte, times_the_cache * device.cache);
        size = std::min({wanted, memory / 12, static_cast<uint64_t>(std::min(rate * longest_pass_seconds, 1e15))});
    }
    size = std::min({size, device.largest_buffer, largest_indexed});
    return std::max(granule, size - size % granule);
}

bool outruns_cache(const DeviceLimits& device, uint64_t buffer_bytes) {
    return buffer_bytes >= times_the_cache * likely_cache(device);
}

Rate summarize(Operation operation, uint64_t bytes, std::vector<double> seconds, Rate::Timer timer) {
    std::sort(seconds.begin(), seconds.end());
    const auto rate = [&](double time) { return static_cast<double>(bytes) / std::max(time, 1e-9) / 1e9; };
    const double median = (seconds[(seconds.size() - 1) / 2] + seconds[seconds.size() / 2]) / 2;
    return {operation, rate(median), rate(seconds.back()), rate(seconds.front()), bytes, timer};
}

bool event_times_agree(const std::vector<double>& events, double host_seconds) {
    const double total = std::accumulate(events.begin(), events.end(), 0.0);
    // The host also sees the gaps between launches, so only a large shortfall is suspect.
    return *std::min_element(events.begin(), events.end()) > 0 && total <= host_seconds * 1.05 &&
           total >= host_seconds * 0.7;
}

} // namespace icd
