// Chooses the size of the buffers for a device.
#pragma once

#include "model/measurement.h"

namespace icd {

/// What a device reports of itself.
struct DeviceLimits {
    bool has_vector_units = false; ///< A processor whose compiler maps vector types to its own.
    bool is_cpu = false;
    bool shares_host_memory = false;
    uint64_t largest_group = 1;
    uint64_t memory = 0;
    uint64_t largest_buffer = 0;
    uint64_t cache = 0;
    uint64_t local_memory = 0;
    bool has_compiler = true;
};

/// How the kernels divide a buffer. See kernels.cl.
struct Shape {
    unsigned width;
    unsigned store_run;
    unsigned sum_run;
    uint64_t group_size;
    bool streaming;

    uint64_t group_bytes(unsigned run) const { return group_size * run * width * sizeof(uint32_t); }
    /// Every buffer is a multiple of this.
    uint64_t granule() const { return group_bytes(std::max(store_run, sum_run)); }
};

Shape shape_for(const DeviceLimits& device);

/// The size of each of the three buffers. `rate` is in bytes a second, from a short trial.
uint64_t buffer_size_for(const DeviceLimits& device, const KernelTask& task, double rate, uint64_t free_host_memory,
                         uint64_t granule);
bool outruns_cache(const DeviceLimits& device, uint64_t buffer_bytes);

/// The median, lowest and highest rate of these passes.
Rate summarize(Operation operation, uint64_t bytes, std::vector<double> seconds, Rate::Timer timer);
/// Whether a driver's event times fit what the host's clock saw of the same launches.
bool event_times_agree(const std::vector<double>& events, double host_seconds);

} // namespace icd
