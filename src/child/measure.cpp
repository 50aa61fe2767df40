#include "child/measure.h"

#include "base/ranges.h"
#include "base/stopwatch.h"
#include "child/checker.h"
#include "model/opencl.h"

#include <algorithm>
#include <cstring>
#include <ctime>
#include <numeric>
#include <random>
#include <utility>

namespace icd {
namespace {

constexpr double longest_launch_seconds = 0.1;
constexpr double seconds_per_kernel = 0.25;
constexpr uint64_t small_group = 128;

/// Found by trial: NVIDIA's driver reports 256 for kernels that run, and run faster, in groups of 1024.
void fit_groups(DeviceSession& session) {
    session.begin_step({Step::FirstLaunch});
    while (session.shape().group_size > 1) {
        try {
            const uint64_t bytes = session.shape().granule();
            const Buffer a = session.make_buffer(bytes);
            const Buffer b = session.make_buffer(bytes);
            session.run(session.prepare(Operation::Write, bytes, {a}, {0}));
            session.run(session.prepare(Operation::Copy, bytes, {b, a}, {0}));
            session.run(session.prepare(Operation::Triad, bytes, {b, a, a}, {1}));
            session.run(session.prepare(Operation::Read, bytes, {b, a}, {0}));
            session.run(session.prepare(Operation::Check, bytes, {b, a}, {0, 0, 0, 0, 0}));
            return;
        } catch (const Faulted& failure) {
            if (failure.fault.error != CL_INVALID_WORK_GROUP_SIZE && failure.fault.error != CL_INVALID_WORK_ITEM_SIZE &&
                failure.fault.error != CL_OUT_OF_RESOURCES)
                throw;
            session.halve_groups();
        }
    }
}

/// Roughly how many bytes a second the device writes. It starts small, because a simulator manages a few million.
double trial_rate(DeviceSession& session) {
    constexpr double enough_seconds = 0.02;

    const uint64_t granule = session.shape().granule();
    const uint64_t most = std::max(granule, std::min<uint64_t>(16 << 20, session.limits().largest_buffer / 4));
    const Buffer buffer = session.make_buffer(most);
    for (uint64_t bytes = granule;; bytes *= 4) {
        const Launch launch = session.prepare(Operation::Write, bytes, {buffer}, {1});
        double fastest = 1e9;
        // The first launch pays for compilation and page faults, and any one may lose the processor.
        for (int attempt = 0; attempt < 3; ++attempt) {
            const Stopwatch watch;
            session.run(launch);
            fastest = std::min(fastest, watch.seconds());
        }
        if (fastest > enough_seconds || bytes * 4 > most)
            return static_cast<double>(bytes) / std::max(fastest, 1e-6);
    }
}

/// All that can be asked of a device without a compiler, such as an FPGA.
uint64_t check_round_trip(DeviceSession& session, const KernelTask& task) {
    const uint64_t bytes = std::min({task.buffer_bytes == 0 ? 16 << 20 : task.buffer_bytes,
                                     session.limits().largest_buffer, uint64_t{128} << 20}) /
                           4 * 4;
    std::vector<uint32_t> sent(bytes / sizeof(uint32_t));
    std::generate(sent.begin(), sent.end(), std::mt19937(static_cast<uint32_t>(std::time(nullptr))));
    session.begin_step({Step::Running, Operation::ToDevice});
    const Buffer buffer = session.make_buffer(bytes);
    session.upload(buffer, bytes, sent.data());
    session.begin_step({Step::Running, Operation::FromDevice});
    std::vector<uint32_t> back(sent.size());
    session.download(buffer, 0, bytes, back.data());
    if (const auto [right, found] = std::mismatch(sent.begin(), sent.end(), back.begin()); right != sent.end())
        throw Faulted({.kind = KernelFault::WrongWord,
                       .step = {Step::Checking, Operation::FromDevice},
                       .index = static_cast<uint64_t>(right - sent.begin()),
                       .found = *found,
                       .expected = *right});
    return bytes;
}

/// The driver chooses the work-groups, as it does for most simple programs.
uint64_t run_tiny_kernel(DeviceSession& session) {
    std::mt19937 random(static_cast<uint32_t>(std::time(nullptr)));
    std::vector<uint32_t> words(64);
    std::generate(words.begin(), words.end(), std::ref(random));
    const auto seed = static_cast<uint32_t>(random());
    const uint64_t bytes = words.size() * sizeof(uint32_t);
    session.begin_step({Step::FirstLaunch});
    const Buffer buffer = session.make_buffer(bytes, CL_MEM_READ_WRITE);
    session.upload(buffer, bytes, words.data());
    session.run(Launch{Operation::Write, words.size(), 1, {buffer}, {seed}, true});
    const Step checking{Step::Checking, Operation::Write};
    session.begin_step(checking);
    std::vector<uint32_t> found(words.size());
    session.download(buffer, 0, bytes, found.data());
    for (uint32_t i = 0; i < words.size(); ++i)
        if (const uint32_t expected = words[i] ^ ((i + seed) * 0x9E3779B1U); found[i] != expected)
            throw Faulted({.kind = KernelFault::WrongWord,
                           .step = checking,
                           .index = i,
                           .found = found[i],
                           .expected = expected});
    return bytes;
}

/// The passes of one kernel. No pass may overwrite another's work before that is checked or built upon.
struct Series {
    Operation operation;
    uint64_t bytes_counted;
    size_t most_unchecked;
    std::function<Launch()> next_pass;
    std::function<void(const std::vector<Launch>&)> check;
};

class Benchmark {
public:
    Benchmark(DeviceSession& session, const KernelTask& task, uint64_t free_host_memory, Measurement& result)
        : session_(session), task_(task), result_(result) {
        const double rate = trial_rate(session);
        session.limit_launches_to(static_cast<uint64_t>(rate * longest_launch_seconds));
        const uint64_t granule = session.shape().granule();
        transfer_bytes_ = std::max(granule, std::min<uint64_t>(128 << 20, free_host_memory / 12) / granule * granule);
        const uint64_t wanted = buffer_size_for(session.limits(), task, rate, free_host_memory, granule);
        for (bytes_ = wanted; !allocate(); bytes_ = std::max(granule, bytes_ / 2 / granule * granule)) {
        }
        if (bytes_ < wanted || bytes_ + granule <= task.buffer_bytes)
            result.refused_bytes = std::max(wanted, task.buffer_bytes);
        result.may_fit_in_cache = !task.quick && !outruns_cache(session.limits(), bytes_);
        const double affordable = seconds_per_kernel * rate / static_cast<double>(bytes_);
        result.buffer_bytes = bytes_;
        result.repeats = task.repeats != 0 ? task.repeats
                         : task.quick      ? 1
                                           : static_cast<uint64_t>(std::clamp(affordable, 3.0, 11.0));
    }

    void run_kernels() {
        Checker checker(session_, bytes_);
        const Rate write = timed(writes(checker));
        // Whatever the last write left, the rest starts from a buffer that the checker knows.
        content_ = {checker.random_word(), checker.random_word()};
        session_.run(session_.prepare(Operation::Write, bytes_, {b_}, {content_.seed_b}));
        session_.run(session_.prepare(Operation::Write, bytes_, {a_}, {content_.seed_a}));
        checker.check_buffer(Operation::Write, a_, bytes_, content_);
        const Rate read = timed(reads(checker));
        const Rate copy = timed(copies(checker));
        result_.rates = {read, write, copy, timed(triads(checker))};
        if (task_.transfers)
            run_transfers(checker);
    }

private:
    /// A write leaves no trace of the one before, so the three buffers take turns, and each is checked.
    Series writes(Checker& checker) {
        const auto next_pass = [&] {
            std::swap(a_, b_);
            std::swap(b_, c_);
            return session_.prepare(Operation::Write, bytes_, {a_}, {checker.random_word()});
        };
        const auto check = [&](const std::vector<Launch>& passes) {
            for (const Launch& pass : passes)
                checker.check_buffer(Operation::Write, pass.buffers[0], bytes_, {pass.numbers[0]});
        };
        return {Operation::Write, bytes_, 3, next_pass, check};
    }

    Series reads(Checker& checker) {
        const uint64_t sums_bytes = bytes_ / session_.shape().group_bytes(session_.shape().sum_run) * sizeof(uint32_t);
        std::vector<Buffer> sums(std::min<uint64_t>(result_.repeats + 1, 16));
        for (Buffer& buffer : sums) {
            buffer = session_.make_buffer(sums_bytes);
            session_.upload(buffer, sums_bytes,
                            std::string(sums_bytes, '\0').data()); // No timed pass must allocate it.
        }
        const auto next_pass = [&, sums, turn = size_t{0}]() mutable {
            return session_.prepare(Operation::Read, bytes_, {sums[turn++ % sums.size()], a_}, {checker.random_word()});
        };
        const auto check = [&](const std::vector<Launch>& passes) {
            for (const Launch& pass : passes)
                checker.check_sums(pass.buffers[0], pass.numbers[0]);
        };
        return {Operation::Read, bytes_, sums.size(), next_pass, check};
    }

    // In these two, each pass builds on the one before. The result is then in `a_`.

    Series copies(Checker& checker) {
        const auto next_pass = [&] {
            const uint32_t offset = checker.random_word() | 1;
            content_.offset += offset;
            std::swap(a_, c_);
            return session_.prepare(Operation::Copy, bytes_, {a_, c_}, {offset});
        };
        return {Operation::Copy, 2 * bytes_, SIZE_MAX, next_pass,
                [&](const auto&) { checker.check_buffer(Operation::Copy, a_, bytes_, content_); }};
    }

    Series triads(Checker& checker) {
        const auto next_pass = [&] {
            const uint32_t factor = checker.random_word() | 1;
            content_.factor += factor;
            std::swap(a_, c_);
            return session_.prepare(Operation::Triad, bytes_, {a_, c_, b_}, {factor});
        };
        return {Operation::Triad, 3 * bytes_, SIZE_MAX, next_pass,
                [&](const auto&) { checker.check_buffer(Operation::Triad, a_, bytes_, content_); }};
    }

    /// Drivers allocate lazily, so a shortage may show only when a buffer is first written.
    bool allocate() {
        session_.begin_step({Step::Allocating});
        try {
            a_ = b_ = c_ = nullptr;
            for (Buffer* buffer : {&a_, &b_, &c_}) {
                *buffer = session_.make_buffer(bytes_);
                session_.run(session_.prepare(Operation::Write, bytes_, {*buffer}, {0}));
            }
            return true;
        } catch (const Faulted& failure) {
            if (!is_shortage(failure.fault.error) || bytes_ <= session_.shape().granule())
                throw;
            return false;
        }
    }

    struct Times {
        std::vector<double> by_events;
        std::vector<double> by_host; ///< One for each batch.
    };

    /// Runs the passes back to back, as many at a time as may be, and checks the work of all.
    Times run_series(const Series& series, size_t count, size_t batch) {
        Times times;
        std::vector<Launch> unchecked;
        while (times.by_events.size() < count) {
            session_.begin_step({Step::Running, series.operation});
            std::vector<Launch> passes(
                std::min({batch, series.most_unchecked - unchecked.size(), count - times.by_events.size()}));
            std::generate(passes.begin(), passes.end(), std::cref(series.next_pass));
            const Stopwatch watch;
            append(times.by_events, session_.run(passes));
            times.by_host.push_back(watch.seconds());
            append(unchecked, passes);
            if (unchecked.size() == series.most_unchecked || times.by_events.size() == count)
                series.check(std::exchange(unchecked, {}));
        }
        return times;
    }

    /// The best size differs by card and by kernel: an H200 copies 3% faster in groups of 128 than of 1,024.
    void choose_group_size(const Series& series) {
        std::pair<double, uint64_t> best{1e9, session_.shape().group_size};
        for (const uint64_t size : {session_.shape().group_size, small_group}) {
            session_.use_groups_of(series.operation, size);
            const std::vector<double> seconds = session_.run({series.next_pass(), series.next_pass()});
            if (const double fastest = std::min(seconds[0], seconds[1]); fastest > 0 && fastest < best.first)
                best = {fastest, size};
        }
        session_.use_groups_of(series.operation, best.second);
    }

    Rate timed(const Series& series) {
        session_.begin_step({Step::Running, series.operation});
        // Those passes warm it up too. Where a pass takes long, the choice is not worth its time.
        if (result_.repeats > 3 && !session_.limits().is_cpu && series.operation != Operation::Read &&
            session_.shape().group_size > small_group)
            choose_group_size(series);
        else
            session_.run(series.next_pass());
        const Times times = run_series(series, result_.repeats, SIZE_MAX);
        if (event_times_agree(times.by_events, std::accumulate(times.by_host.begin(), times.by_host.end(), 0.0)))
            return summarize(series.operation, series.bytes_counted, times.by_events, Rate::Events);
        return summarize(series.operation, series.bytes_counted, run_series(series, result_.repeats, 1).by_host,
                         Rate::HostClock);
    }

    /// `spoil` and `check` run around each pass, off the clock.
    Rate timed_transfer(Operation direction, uint64_t bytes, const std::function<void()>& spoil,
                        const std::function<void()>& pass, const std::function<void()>& check) const {
        std::vector<double> seconds(result_.repeats);
        for (double& time : seconds) {
            session_.begin_step({Step::Running, direction});
            spoil();
            const Stopwatch watch;
            pass();
            time = watch.seconds();
            check();
        }
        return summarize(direction, bytes, seconds, Rate::HostClock);
    }

    /// The data makes a round trip, from the triad's result to another buffer, and is checked at both ends.
    void run_transfers(Checker& checker) {
        const uint64_t bytes = std::min(bytes_, transfer_bytes_);
        std::vector<uint32_t> expected(bytes / sizeof(uint32_t));
        for (size_t i = 0; i < expected.size(); ++i)
            expected[i] = content_.word(i, session_.shape().width);
        std::vector<uint32_t> pageable(expected.size());
        const std::shared_ptr<void> pinned = session_.map(session_.make_buffer(bytes, CL_MEM_ALLOC_HOST_PTR), bytes);
        for (void* host : {static_cast<void*>(pageable.data()), pinned.get()}) {
            Rate down = timed_transfer(
                Operation::FromDevice, bytes, [&] { std::memset(host, 0, bytes); },
                [&] { session_.download(a_, 0, bytes, host); },
                [&] {
                    if (std::memcmp(host, expected.data(), bytes) != 0)
                        checker.check_on_host(Operation::FromDevice, static_cast<const uint32_t*>(host), 0,
                                              expected.size(), content_);
                });
            Rate up = timed_transfer(
                Operation::ToDevice, bytes, [&] { session_.run(session_.prepare(Operation::Write, bytes, {c_}, {0})); },
                [&] { session_.upload(c_, bytes, host); },
                [&] { checker.check_buffer(Operation::ToDevice, c_, bytes, content_); });
            up.pinned = down.pinned = host == pinned.get();
            append(result_.rates, {up, down});
        }
    }

    DeviceSession& session_;
    const KernelTask& task_;
    Measurement& result_;
    uint64_t bytes_ = 0;
    uint64_t transfer_bytes_ = 0;
    Pattern content_; ///< Of `a_`, from the reads on.
    Buffer a_;
    Buffer b_;
    Buffer c_;
};

} // namespace

Measurement measure(const Calls& calls, cl_platform_id platform, cl_device_id device, const KernelTask& task,
                    uint64_t free_host_memory, const BeginStep& begin_step) {
    Measurement result;
    try {
        DeviceSession session(calls, platform, device, task.tiny, begin_step);
        result.lacks_compiler = !session.limits().has_compiler;
        if (result.lacks_compiler) {
            result.buffer_bytes = check_round_trip(session, task);
        } else if (task.tiny) {
            result.buffer_bytes = run_tiny_kernel(session);
        } else if (!task.build_only) {
            fit_groups(session);
            Benchmark(session, task, free_host_memory, result).run_kernels();
        }
        session.begin_step({Step::Releasing});
        result.passed = true;
    } catch (const Faulted& failure) {
        result.fault = failure.fault;
        result.rates.clear();
    }
    return result;
}

} // namespace icd
