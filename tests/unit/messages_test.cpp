#include "base/errors.h"
#include "probe/job.h"
#include "probe/message_reader.h"
#include "repair/record.h"

#include <gtest/gtest.h>

namespace icd {
namespace {

TEST(Messages, SurviveAnyBytesInAnyPieces) {
    const std::string name = "tab\t, line\n, slash\\n, \xff";
    MessageReader reader;
    for (const char c : encode_message({.platform = Platform{name, "", "", 0, {}}}) +
                            encode_message({.device_error = -1}) + trim(encode_message({.ending = Probe::Finished})))
        reader.feed({&c, 1});
    ASSERT_EQ(reader.probe().platforms.size(), 1U);
    EXPECT_EQ(reader.probe().platforms[0].name, name);
    EXPECT_EQ(reader.probe().platforms[0].device_error, -1);
    EXPECT_EQ(reader.probe().ending, Probe::NotRun) << "half a line counted";
}

TEST(Messages, OnlyAStepRenewsTheDeadlineAndNotForEver) {
    MessageReader reader;
    EXPECT_FALSE(reader.feed(encode_message({.error = -6}) + "a driver's own line\n{\"step\": 7}\n"));
    EXPECT_TRUE(reader.feed(encode_message({.step = Step{Step::Loading}})));
    reader.feed(std::string(MessageReader::most_bytes, 'x'));
    EXPECT_FALSE(reader.feed("\n" + encode_message({.step = Step{Step::Exiting}})));
}

TEST(Jobs, ReachTheChildWhole) {
    Job job;
    job.drivers = {"/a=b, \"c\".so", "/\xff.so", std::string(200'000, 'x')};
    job.user = 1000;
    job.kernels = KernelTask{3, false, uint64_t{5} << 30, 7, true};
    const ChildTask decoded = decode_task(encode_task(job));
    EXPECT_EQ(decoded.drivers, job.drivers);
    EXPECT_EQ(decoded.user, job.user);
    EXPECT_EQ(decoded.kernels.value_or(KernelTask()).buffer_bytes, uint64_t{5} << 30);
}

TEST(Records, KeepEveryByte) {
    std::string bytes;
    for (int c = 0; c < 256; ++c)
        bytes += static_cast<char>(c);
    const Record record = decode_record(
        encode_record({true, "now", {{Edit::Replace, "/v", "\xff%.icd", {ItemState::File, bytes, 0600, 1, 2}, {}}}}));
    ASSERT_EQ(record.edits.size(), 1U);
    EXPECT_EQ(record.edits[0].name, "\xff%.icd");
    EXPECT_EQ(record.edits[0].before.bytes, bytes);
    EXPECT_EQ(record.edits[0].before.group, 2U);
}

TEST(Records, CannotReachOutsideTheirDirectory) {
    for (const char* name : {"../passwd", "..", ""})
        EXPECT_THROW(decode_record(encode_record({true, "now", {{Edit::Replace, "/v", name, {}, {}}}})), Failure)
            << name;
}

} // namespace
} // namespace icd
