// The conditions that no driver of the end-to-end tests can be made to break.
#include "knowledge/call_conditions.h"
#include "knowledge/opencl_errors.h"

#include <CL/cl.h>
#include <gtest/gtest.h>

namespace icd {
namespace {

std::string breach_in(const std::string& call, int error, const Environment& particulars, const std::string& log = {}) {
    const auto broken =
        broken_condition({.driver = "", .call = call, .error = error, .log = log, .particulars = particulars});
    return broken ? broken->second.words : "";
}

TEST(CallConditions, BuffersThatFitOneByOneButNotTogether) {
    const Environment device{{"CL_DEVICE_GLOBAL_MEM_SIZE", "85899345920"}, {"allocated", "103079215104"}};
    EXPECT_EQ(breach_in("clEnqueueNDRangeKernel", CL_MEM_OBJECT_ALLOCATION_FAILURE, device),
              "its buffers come to 96 GiB; this device has 80 GiB");
    EXPECT_EQ(breach_in("clEnqueueNDRangeKernel", CL_MEM_OBJECT_ALLOCATION_FAILURE,
                        {{"CL_DEVICE_GLOBAL_MEM_SIZE", "100"}, {"allocated", "100"}}),
              "");
}

TEST(CallConditions, LocalMemoryAtTheLaunchAndInTheBuild) {
    EXPECT_EQ(breach_in("clEnqueueNDRangeKernel", CL_OUT_OF_RESOURCES,
                        {{"CL_KERNEL_LOCAL_MEM_SIZE", "49153"}, {"CL_DEVICE_LOCAL_MEM_SIZE", "49152"}}),
              "a kernel needs 49,153 bytes of local memory; this device has 49,152 bytes");
    for (const char* log : {"'blur' uses too much shared data (0x3a980 bytes, 0x10000 max)",
                            "local memory (240000) exceeds limit (65536) in 'blur'"})
        EXPECT_EQ(breach_in("clBuildProgram", CL_BUILD_PROGRAM_FAILURE, {}, log),
                  "a kernel needs 240,000 bytes of local memory; this device's compiler allows 65,536");
}

TEST(CallConditions, AKernelsOwnLimitIsBlamedLast) {
    Environment launch{{"local_work_size", "1000"},
                       {"global_work_size", "4096"},
                       {"CL_KERNEL_WORK_GROUP_SIZE", "256"},
                       {"CL_DEVICE_MAX_WORK_GROUP_SIZE", "1024"}};
    EXPECT_TRUE(contains(breach_in("clEnqueueNDRangeKernel", CL_INVALID_WORK_GROUP_SIZE, launch), "do not divide"));
    launch["global_work_size"] = "4000";
    EXPECT_TRUE(contains(breach_in("clEnqueueNDRangeKernel", CL_INVALID_WORK_GROUP_SIZE, launch),
                         "allows 256 for that kernel"));
}

TEST(CallConditions, GlobalSizes) {
    const auto of = [](const char* sizes) {
        return breach_in("clEnqueueNDRangeKernel", CL_INVALID_GLOBAL_WORK_SIZE,
                         {{"work_dim", "1"}, {"global_work_size", sizes}, {"CL_DEVICE_ADDRESS_BITS", "32"}});
    };
    EXPECT_TRUE(contains(of("0"), "at least 1"));
    EXPECT_TRUE(contains(of("-4"), "a negative number"));
    EXPECT_TRUE(contains(of("4294967296"), "allows 4,294,967,295"));
    EXPECT_EQ(of("64"), "");
}

TEST(CallConditions, NothingIsBlamedWithoutTheFigures) {
    for (const CallCondition& condition : call_conditions())
        for (const int error : condition.errors) {
            ASSERT_NE(find_opencl_error(error), nullptr);
            const bool tells_all = condition.errors == std::vector{CL_INVALID_OPERATION};
            EXPECT_EQ(condition.test({"", "", error}).has_value(), tells_all) << condition.rule;
        }
}

} // namespace
} // namespace icd
