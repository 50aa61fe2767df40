#include "bandwidth/measure.h"

#include "bandwidth/checker.h"
#include "base/stopwatch.h"

#include <algorithm>
#include <cstring>

namespace icd {
namespace {

constexpr double longest_launch_seconds = 0.1;
constexpr double seconds_per_kernel = 0.25;

/// Found by trial: NVIDIA's driver reports 256 for kernels that run, and run faster, in groups of 1024.
void fit_groups(Rig& rig) {
    rig.begin_step("launching the first kernels");
    while (rig.shape().group_size > 1) {
        try {
            const uint64_t bytes = rig.shape().granule();
            const Buffer a = rig.make_buffer(bytes);
            const Buffer b = rig.make_buffer(bytes);
            rig.run(rig.prepare("write", bytes, {a}, {0}));
            rig.run(rig.prepare("copy", bytes, {b, a}, {}));
            rig.run(rig.prepare("triad", bytes, {b, a, a}, {1}));
            rig.run(rig.prepare("read", bytes, {b, a}, {0}));
            rig.run(rig.prepare("check", bytes, {b, a}, {0, 0, 0, 0}));
            return;
        } catch (const CallFailed& failure) {
            if (failure.error != CL_INVALID_WORK_GROUP_SIZE && failure.error != CL_INVALID_WORK_ITEM_SIZE &&
                failure.error != CL_OUT_OF_RESOURCES)
                throw;
            rig.halve_groups();
        }
    }
}

/// Roughly how many bytes a second the device writes. It starts small, because a simulator manages a few million.
double trial_rate(Rig& rig) {
    constexpr double enough_seconds = 0.02;

    const uint64_t granule = rig.shape().granule();
    const uint64_t most = std::max(granule, std::min<uint64_t>(16 << 20, rig.limits().largest_buffer / 4));
    const Buffer buffer = rig.make_buffer(most);
    for (uint64_t bytes = granule;; bytes *= 4) {
        const Launch launch = rig.prepare("write", bytes, {buffer}, {1});
        double fastest = 1e9;
        // The first launch pays for compilation and page faults, and any one may lose the processor.
        for (int attempt = 0; attempt < 3; ++attempt) {
            const Stopwatch watch;
            rig.run(launch);
            fastest = std::min(fastest, watch.seconds());
        }
        if (fastest > enough_seconds || bytes * 4 > most)
            return static_cast<double>(bytes) / std::max(fastest, 1e-6);
    }
}

bool is_shortage(cl_int error) {
    return error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_RESOURCES ||
           error == CL_OUT_OF_HOST_MEMORY || error == CL_INVALID_BUFFER_SIZE;
}

class Benchmark {
public:
    Benchmark(Rig& rig, const KernelTask& task, uint64_t free_host_memory, Measurement& result)
        : rig_(rig), task_(task), result_(result) {
        const double rate = trial_rate(rig);
        rig.limit_launches_to(static_cast<uint64_t>(rate * longest_launch_seconds));
        const uint64_t granule = rig.shape().granule();
        const uint64_t wanted = buffer_size_for(rig.limits(), task, rate, free_host_memory, granule);
        for (bytes_ = wanted; !allocate(); bytes_ = std::max(granule, bytes_ / 2 / granule * granule)) {
        }
        if (bytes_ < wanted || bytes_ + granule <= task.buffer_bytes)
            result.remarks.push_back(
                format("the device had no room for buffers of {}", byte_size(std::max(wanted, task.buffer_bytes))));
        if (!task.quick && !outruns_cache(rig.limits(), bytes_))
            result.remarks.emplace_back("buffers this small may fit in a cache, so the rates may overstate the memory");
        const double affordable = seconds_per_kernel * rate / static_cast<double>(bytes_);
        result.buffer_bytes = bytes_;
        result.repeats = task.repeats != 0 ? task.repeats
                         : task.quick      ? 1
                                           : static_cast<uint64_t>(std::clamp(affordable, 3.0, 11.0));
    }

    void run_kernels() {
        Checker checker(rig_, bytes_);
        const Pattern a{checker.random_word()};
        const Pattern triad{a.seed_a, checker.random_word(), checker.random_word() | 1};
        const Rate write = timed(rig_.prepare("write", bytes_, {a_}, {a.seed_a}), bytes_);
        checker.check_buffer("the write kernel", a_, bytes_, a);

        const uint32_t salt = checker.random_word();
        const Buffer sums =
            rig_.make_buffer(bytes_ / rig_.shape().group_bytes(rig_.shape().sum_run) * sizeof(uint32_t));
        const Rate read = timed(rig_.prepare("read", bytes_, {sums, a_}, {salt}), bytes_);
        checker.check_sums(sums, salt);

        const Rate copy = timed(rig_.prepare("copy", bytes_, {c_, a_}, {}), 2 * bytes_);
        checker.check_buffer("the copy kernel", c_, bytes_, a);

        rig_.run(rig_.prepare("write", bytes_, {b_}, {triad.seed_b}));
        result_.rates = {read, write, copy,
                         timed(rig_.prepare("triad", bytes_, {c_, a_, b_}, {triad.factor}), 3 * bytes_)};
        checker.check_buffer("the triad kernel", c_, bytes_, triad);
        if (task_.transfers)
            run_transfers(checker, triad);
    }

private:
    /// Drivers allocate lazily, so a shortage may show only when a buffer is first written.
    bool allocate() {
        rig_.begin_step("allocating buffers");
        try {
            a_ = b_ = c_ = nullptr;
            for (Buffer* buffer : {&a_, &b_, &c_}) {
                *buffer = rig_.make_buffer(bytes_);
                rig_.run(rig_.prepare("write", bytes_, {*buffer}, {0}));
            }
            return true;
        } catch (const CallFailed& failure) {
            if (!is_shortage(failure.error) || bytes_ <= rig_.shape().granule())
                throw;
            return false;
        }
    }

    template <class Pass>
    Rate timed_by_host(const std::string& name, uint64_t bytes, Pass pass) {
        std::vector<double> seconds(result_.repeats);
        for (double& time : seconds) {
            const Stopwatch watch;
            pass();
            time = watch.seconds();
        }
        return summarize(name, bytes, seconds, "host clock");
    }

    Rate timed(const Launch& launch, uint64_t bytes_counted) {
        rig_.begin_step(format("running the {} kernel", launch.name));
        rig_.run(launch);
        const Stopwatch watch;
        const std::vector<double> seconds = rig_.run(launch, result_.repeats);
        if (event_times_agree(seconds, watch.seconds()))
            return summarize(launch.name, bytes_counted, seconds, "events");
        return timed_by_host(launch.name, bytes_counted, [&] { rig_.run(launch); });
    }

    /// The data makes a round trip, from the triad's result to another buffer, and is checked at both ends.
    void run_transfers(Checker& checker, const Pattern& content) {
        const uint64_t bytes = std::min<uint64_t>(bytes_, 128 << 20);
        std::vector<uint32_t> pageable(bytes / sizeof(uint32_t));
        const std::shared_ptr<void> pinned = rig_.map(rig_.make_buffer(bytes, CL_MEM_ALLOC_HOST_PTR), bytes);
        for (void* host : {static_cast<void*>(pageable.data()), pinned.get()}) {
            const std::string kind = host == pinned.get() ? "_pinned" : "";
            const Buffer& destination = host == pinned.get() ? a_ : b_;
            std::memset(host, 0, bytes);
            const Rate down = timed_by_host("from_device" + kind, bytes, [&] {
                rig_.begin_step("copying from the device");
                rig_.download(c_, 0, bytes, host);
            });
            checker.check_on_host("the copy from the device", static_cast<const uint32_t*>(host), 0, pageable.size(),
                                  content);
            result_.rates.push_back(timed_by_host("to_device" + kind, bytes, [&] {
                rig_.begin_step("copying to the device");
                rig_.upload(destination, bytes, host);
            }));
            result_.rates.push_back(down);
            checker.check_buffer("the copy to the device", destination, bytes, content);
        }
    }

    Rig& rig_;
    const KernelTask& task_;
    Measurement& result_;
    uint64_t bytes_ = 0;
    Buffer a_;
    Buffer b_;
    Buffer c_;
};

} // namespace

Measurement measure(const Calls& calls, cl_platform_id platform, cl_device_id device, const KernelTask& task,
                    uint64_t free_host_memory, const BeginStep& begin_step) {
    Measurement result;
    try {
        Rig rig(calls, platform, device, begin_step);
        fit_groups(rig);
        Benchmark(rig, task, free_host_memory, result).run_kernels();
        rig.begin_step("releasing the device");
        result.verdict = Measurement::Passed;
        return result;
    } catch (const CallFailed& failure) {
        result.verdict = Measurement::CallFailed;
        result.problem = failure.what();
        result.build_log = failure.log;
    } catch (const WrongData& failure) {
        result.verdict = Measurement::WrongResults;
        result.problem = failure.what();
    }
    result.rates.clear();
    return result;
}

} // namespace icd
