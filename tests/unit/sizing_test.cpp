#include "child/pattern.h"
#include "child/sizing.h"

#include <gtest/gtest.h>
#include <set>

namespace icd {
namespace {

constexpr uint64_t mib = 1 << 20;
constexpr uint64_t gib = 1 << 30;
const DeviceLimits big_gpu{false, false, false, 1024, 80 * gib, 20 * gib, 4 * mib};
const DeviceLimits server_cpu{true, true, true, 4096, 512 * gib, 128 * gib, 384 * mib};

TEST(Sizing, BuffersOutrunEvenAnUnderReportedCache) {
    EXPECT_EQ(buffer_size_for(big_gpu, {}, 1e12, 0, mib), 2 * gib);
    EXPECT_FALSE(outruns_cache(big_gpu, 64 * mib));
    EXPECT_TRUE(outruns_cache(server_cpu, buffer_size_for(server_cpu, {}, 1e11, 256 * gib, mib)));
}

TEST(Sizing, ABusyHostKeepsMostOfItsMemory) {
    EXPECT_EQ(buffer_size_for(server_cpu, {}, 1e11, 1200 * mib, mib), 100 * mib);
}

TEST(Sizing, ASimulatorGetsLittleWork) {
    EXPECT_LT(buffer_size_for(big_gpu, {}, 7e6, 0, 64 << 10), mib);
}

TEST(Timing, TheMedianIgnoresOneStall) {
    const Rate rate = summarize(Operation::Read, 1'000'000'000, {0.1, 5, 0.05}, Rate::Events);
    EXPECT_DOUBLE_EQ(rate.median, 10);
    EXPECT_DOUBLE_EQ(rate.lowest, 0.2);
    EXPECT_DOUBLE_EQ(rate.highest, 20);
}

TEST(Timing, EventTimesMustFitTheHostsClock) {
    EXPECT_TRUE(event_times_agree({0.010, 0.010}, 0.021));
    EXPECT_FALSE(event_times_agree({1e-9, 1e-9}, 0.021));
    EXPECT_FALSE(event_times_agree({0.020, 0.020}, 0.021));
}

TEST(Pattern, DoesNotRepeat) {
    std::set<uint32_t> words;
    for (uint64_t i = 0; i < 4096; ++i)
        words.insert(Pattern{1}.word(i, 16));
    EXPECT_EQ(words.size(), 4096U);
}

} // namespace
} // namespace icd
