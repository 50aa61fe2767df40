// The rules, held against the snapshots in icd-fixtures/snapshots. They run on every system.
#include "base/errors.h"
#include "base/json.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "diagnose/diagnose.h"
#include "knowledge/catalogue.h"
#include "os/files.h"
#include "os/system.h"
#include "repair/plan.h"
#include "stored/snapshot_format.h"
#include "words.h"

#include <gtest/gtest.h>

namespace icd {
namespace {

std::string fixture(const std::string& name) {
    const auto file = os::open_file(join_path(value_of(os::environment(), "ICD_SNAPSHOTS").value_or(""), name));
    if (!file)
        throw Failure("there is no fixture " + name);
    return file->read(0, file->size());
}

/// These need more than a scan's facts.
const std::vector<Code> codes_of_other_commands{
    Code::BandwidthLow,       Code::DeviceLost,         Code::DeviceSlowed,       Code::HeadersMissing,
    Code::LinkLibraryMissing, Code::BuildFailed,        Code::RepairRefused,      Code::GpuMemoryFull,
    Code::RequirementUnmet,   Code::ProgramLacksLoader, Code::DeviceTypeMissing,  Code::WrongPlatform,
    Code::DeviceLacksFeature, Code::DeviceNotUsed,      Code::ProgramBuildFailed, Code::ProgramCallFailed,
    Code::ProgramCrashes,     Code::ProgramForks,       Code::ProgramSetting,     Code::DeviceSlow};

TEST(Snapshots, EachFindingOfScanHasOneThatShowsIt) {
    for (const CatalogueRow& row : catalogue()) {
        if (has(codes_of_other_commands, row.code))
            continue;
        const Snapshot snapshot = decode_snapshot(fixture(format("{}.json", row.name)));
        Findings findings = diagnose(snapshot.facts).findings;
        append(findings, judge_kernels(snapshot.facts, {snapshot.tests, {}}, 0));
        EXPECT_TRUE(any_of(findings, [&](const Finding& f) { return f.code == row.code; })) << row.name;
    }
}

TEST(Snapshots, TheSampleOfFormatOneOpensWhole) {
    const std::string stored = fixture("h100-host.json");
    const auto again = StoredJson::parse(encode_snapshot(decode_snapshot(stored))).flatten();
    const auto values = StoredJson::parse(stored).flatten();
    for (const auto& [place, value] : values.items())
        EXPECT_EQ(again.value(place, StoredJson()), value) << place;
}

TEST(Snapshots, NoWordOfFormatOneIsRenamedOrDropped) {
    const Strings known = snapshot_vocabulary();
    for (const std::string& word : words(fixture("format-1-words.txt")))
        // A trial's purpose is free text. test_sample_texts.py checks that the rules still know those.
        EXPECT_TRUE(has(known, word) || contains(word, "experiments.purpose=")) << word;
}

/// A real machine, with one fault put into its facts.
class H100Host : public testing::Test {
protected:
    Driver& driver(const std::string& id) {
        return *first_where(facts.drivers, [&](const Driver& each) { return each.id == id; });
    }
    void take_the_gpu_away() {
        driver("nvidia").probe.platforms.clear();
        for (Loader& loader : facts.loaders)
            erase_where(loader.probe.platforms,
                        [](const Platform& platform) { return platform.name == "NVIDIA CUDA"; });
    }
    std::string said() const { return words_of(diagnose(facts).findings); }

    const Snapshot original = decode_snapshot(fixture("h100-host.json"));
    Snapshot snapshot = original;
    Facts& facts = snapshot.facts;
};

TEST_F(H100Host, HasOneWarningAndOneRepair) {
    EXPECT_SAID("warning driver-unregistered: NVIDIA H100 80GB HBM3 is visible only because OCL_ICD_FILENAMES");
    const std::vector<Edit> edits = edits_of(make_plan(facts, diagnose(facts).repairs));
    ASSERT_EQ(edits.size(), 1U);
    EXPECT_EQ(edits[0].after.bytes, "libnvidia-opencl.so.1\n");
}

TEST_F(H100Host, UnderSelinuxIsSentToTheDenials) {
    take_the_gpu_away();
    EXPECT_FALSE(contains(said(), "SELinux"));
    facts.hardware.selinux_enforcing = true;
    EXPECT_SAID("ausearch -m avc");
}

TEST_F(H100Host, WithAnAdapterThatAwaitsARestartIsToldToRestart) {
    take_the_gpu_away();
    facts.hardware.gpus.at(0).awaits_restart = true;
    EXPECT_SAID("Restart Windows");
}

TEST_F(H100Host, NeedsADefaultPlatformThatExists) {
    facts.loaders.at(0).library.traits.kind = LoaderTraits::OclIcd;
    facts.process.environment["OCL_ICD_DEFAULT_PLATFORM"] = "1";
    EXPECT_FALSE(contains(said(), "OCL_ICD_DEFAULT_PLATFORM"));
    facts.process.environment["OCL_ICD_DEFAULT_PLATFORM"] = "2";
    EXPECT_SAID("they count from 0 to 1");
}

TEST_F(H100Host, UnderSudoIsToldOfTheCallersCache) {
    facts.process.caller = Account{"casey", "/home/casey", 1000, 1000, {1000}};
    driver("pocl").cache.emplace().callers_obstacle = "/home/casey/.cache";
    driver("pocl").experiments = {{setting::as_caller}};
    driver("pocl").experiments[0].probe.ending = Probe::Finished;
    EXPECT_SAID("pocl works for root, but not for casey");
    EXPECT_SAID("chown -R casey");
}

TEST_F(H100Host, ComparedWithItselfLosesOnlyWhatIsTakenAway) {
    EXPECT_TRUE(compare(original, snapshot).losses.empty());
    EXPECT_TRUE(compare(original, snapshot).differences.empty());
    take_the_gpu_away();
    EXPECT_PRED2(contains, words_of(compare(original, snapshot).losses), "device-lost: programs have lost NVIDIA H100");
}

TEST_F(H100Host, IsHeldToItsRates) {
    const auto judged = [&](double least) { return words_of(judge_kernels(facts, {snapshot.tests, {}}, least)); };
    EXPECT_EQ(judged(1), "");
    EXPECT_PRED2(contains, judged(4000), "bandwidth-low");
    Rate& rate = snapshot.tests.at(0).probe.measurement.rates.at(0);
    rate.lowest = rate.highest = rate.median /= 2;
    EXPECT_PRED2(contains, words_of(compare(original, snapshot).losses), "device-slowed");
}

} // namespace
} // namespace icd
