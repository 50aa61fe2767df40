#include "base/bytes.h"
#include "base/escape.h"
#include "base/paths.h"
#include "base/shell.h"
#include "base/text.h"
#include "base/unicode.h"

#include <gtest/gtest.h>
#include <limits>
#include <numeric>

namespace icd {
namespace {

/// Blocks of 8 bytes. Like a file in /sys, it states more than it holds.
class CountingSource final : public BufferedSource {
public:
    explicit CountingSource(std::string_view bytes) : BufferedSource(8), bytes_(bytes) {}
    uint64_t size() const override { return bytes_.size() + 20; }

    mutable size_t direct_reads = 0;

private:
    std::string read_directly(uint64_t offset, size_t count) const override {
        ++direct_reads;
        return bytes_.read(offset, count);
    }

    MemorySource bytes_;
};

TEST(Bytes, BlocksChangeNoAnswer) {
    std::string bytes(251, '\0');
    std::iota(bytes.begin(), bytes.end(), std::numeric_limits<char>::min());
    const CountingSource source(bytes);
    for (size_t count = 0; count < 20; ++count)
        for (uint64_t offset = 0; offset < source.size() + 10; ++offset)
            ASSERT_EQ(source.read(offset, count), MemorySource(bytes).read(offset, count)) << offset << " " << count;
}

TEST(Bytes, ReadingToAndFroFetchesEachBlockOnce) {
    const std::string bytes(100, 'x');
    const CountingSource source(bytes);
    for (uint64_t step = 0; step < 8; ++step) {
        source.read(step, 1);
        source.read(87 - step, 1);
    }
    EXPECT_EQ(source.direct_reads, 2U);
}

TEST(Paths, OneFlawIsEnoughToBeNormalized) {
    for (const char* path : {"/opt/lib", "/opt/lib/", "/opt//lib", "/opt/./lib", "/opt/lib/.", "/opt/lib/x/.."})
        EXPECT_EQ(normalized(path), "/opt/lib") << path;
    EXPECT_EQ(normalized("/"), "/");
    EXPECT_EQ(normalized("/opt/.libs"), "/opt/.libs");
    EXPECT_EQ(normalized("./lib"), "lib");
}

TEST(Paths, EachFormHasItsOwnRules) {
    EXPECT_EQ(normalized("/opt//rocm/../cuda/./lib/"), "/opt/cuda/lib");
    EXPECT_EQ(normalized("C:/Windows\\System32\\..\\Temp"), "C:\\Windows\\Temp");
    EXPECT_EQ(file_name("/odd\\name.so"), "odd\\name.so");
    EXPECT_EQ(parent_of("C:\\x.dll"), "C:\\");
    EXPECT_TRUE(same_path("c:\\WINDOWS\\", "C:/Windows"));
    EXPECT_FALSE(same_path("/Opt", "/opt"));
}

TEST(Paths, ASharedPrefixIsNotAParent) {
    EXPECT_TRUE(is_within("C:\\Program Files\\x.dll", "c:\\program files"));
    EXPECT_FALSE(is_within("C:\\Program Files Extra\\x.dll", "C:\\Program Files"));
    EXPECT_FALSE(is_within("/opt/../home/x", "/opt"));
}

TEST(Text, VersionsCompareByValue) {
    EXPECT_TRUE(version_less("rocm-6.9", "rocm-6.10"));
    EXPECT_FALSE(version_less("rocm-6.10", "rocm-6.9"));
}

TEST(Text, NumbersAreWholeOrNothing) {
    EXPECT_EQ(parse_number("0x10de", 16), 0x10deU);
    for (const char* text : {"", "12x", "-1", "99999999999999999999999"})
        EXPECT_FALSE(parse_number(text)) << text;
}

TEST(Escape, NothingThatControlsATerminalGetsThrough) {
    for (const char* text : {"\033[2J", "a\rb", "\xc2\x9b", "\xff", "\xe2\x80\x8b"})
        for (const char c : printable(text))
            EXPECT_TRUE(c >= ' ' && c <= '~') << printable(text);
    EXPECT_EQ(printable("テスト"), "テスト");
    EXPECT_EQ(display_width("テスト"), 6U);
}

TEST(Shell, EachGetsItsOwnQuoting) {
    const auto setting = [](const std::string& value, Shell shell) { return spelled({shell, {}, {{"A", value}}}); };
    EXPECT_EQ(setting("it's", Shell::Sh), "export A='it'\\''s'");
    EXPECT_EQ(setting("it's", Shell::Fish), "set -gx A 'it\\'s'");
    EXPECT_EQ(setting("it's", Shell::PowerShell), "$env:A = 'it''s'");
    EXPECT_EQ(setting("a&b", Shell::Cmd), "set \"A=a&b\"");
    const ProgramCall call{{R"(C:\My Tools\x.exe)", "50%"}, {{"A", "b"}}};
    EXPECT_EQ(spelled({Shell::PowerShell, {call}}), R"($env:A = 'b'; & 'C:\My Tools\x.exe' '50%')");
    EXPECT_EQ(spelled({Shell::Cmd, {call}}), R"(set "A=b" && "C:\My Tools\x.exe" "50"^%"")");
    EXPECT_EQ(spelled({Shell::Sh, {ProgramCall{{"A=b", "reboot"}}}}), "'A=b' reboot");
}

TEST(Shell, WhatCannotBeQuotedIsNotPrinted) {
    for (const char* word : {"a\" & calc & \"", "a\ncalc", "$(calc)", "`calc`", "a” ; calc"})
        EXPECT_FALSE(contains(spelled({Shell::Cmd, {ProgramCall{{"x", word}}}}), "calc")) << word;
    EXPECT_FALSE(can_be_spelled({Shell::Cmd, {}, {{"A", "%PATH%"}}}));
    for (const Shell shell : {Shell::Sh, Shell::Fish, Shell::Cmd, Shell::PowerShell})
        EXPECT_FALSE(contains(spelled({shell, {}, {{"A; calc", std::nullopt}}}), "calc"));
}

} // namespace
} // namespace icd
