// Holds the results of running the kernels on each device.
#pragma once

#include "model/trial.h"

namespace icd {

/// One device's run of the kernels.
struct DeviceTest {
    Platform platform = {};
    Device device = {};
    Probe probe = {};
    std::optional<size_t> driver = {};
    std::vector<size_t> conflict = {}; ///< The smallest set of drivers in which it fails, though it passes alone.
    KernelTask task = {};
    std::optional<size_t> loader = {}; ///< Through which it ran. Nothing if its driver was called directly.
    bool ran_as_caller = false;        ///< The gate had stopped it as root.
    bool is_in_own_cache = false;      ///< The driver's usual cache was in doubt, so no scratch one was used.
    bool passed_on_retry = false;
    Experiments experiments = {};
    std::optional<GpuMemory> memory = {}; ///< Asked for verify.

    const Step& failed_step() const { return probe.measurement.fault ? probe.measurement.fault->step : probe.step; }
    /// scan forgives a failure that does not come back, unless the data were wrong. verify forgives none.
    bool has_passed() const {
        return probe.kernels_passed() || (passed_on_retry && task.tiny && !probe.measurement.has_wrong_data());
    }
    /// Of its memory's limit, that reading reached. Nothing where that limit is unknown, or a cache may have helped.
    std::optional<double> share_of_limit() const;
    /// A small buffer cannot reach the limit on any card.
    bool is_far_below_limit() const {
        return share_of_limit().value_or(1) < 0.6 && probe.measurement.buffer_bytes >= 256 << 20;
    }
    /// Other processes kept it from being tested.
    bool is_busy() const { return probe.recording && probe.recording->memory && probe.recording->memory->is_taken(); }
    bool has_failed() const { return !has_passed() && !is_busy() && !probe.refusal; }
};

struct Verification {
    std::vector<DeviceTest> tests;
    std::vector<size_t> deviceless; ///< Drivers that were asked for and gave nothing to test.
    bool bypassed_loader = false;
};

} // namespace icd
