// The table of causes, judged from facts written by hand.
#include "diagnose/requirements.h"
#include "formats/requirement_list.h"
#include "hand_built.h"
#include "query/devices.h"

namespace icd {
namespace {

/// Two registered drivers, whose devices have each run the kernel.
class Causes : public Rules {
protected:
    Causes() {
        EntrySource& vendors = source(EntrySource::Directory, "/v");
        for (const std::string name : {"one", "two"}) {
            Driver& made = driver(format("/lib/lib{}.so", name));
            made.probe.platforms[0].devices[0].properties["CL_DEVICE_NAME"] = name + " card";
            name_in(vendors, made.library);
            DeviceTest test{made.probe.platforms[0], made.probe.devices()[0], made.probe, facts.drivers.size() - 1};
            test.task = tiny_task;
            test.probe.measurement.passed = true;
            facts.tests.push_back(test);
        }
        loader({0}, {&facts.drivers.front(), &facts.drivers.back()});
        healthy = facts;
    }

    DeviceTest& test_of(size_t index) {
        return *first_where(facts.tests, [&](const DeviceTest& test) { return test.driver == index; });
    }

    DeviceTest& fail_at(size_t index, Step::Kind step, KernelFault::Kind how = KernelFault::CallFailed) {
        DeviceTest& test = test_of(index);
        test.probe.measurement = {};
        test.probe.measurement.fault = {how, {step}, "clSomething", -5, "error: no such header"};
        return test;
    }

    Driver& end_listing(size_t index, Probe::Ending ending) {
        Driver& lost = facts.drivers[index];
        lost.probe.ending = ending;
        lost.probe.platforms.clear();
        erase_where(facts.loaders[0].probe.platforms, [&](const Platform& each) { return each.name == lost.id; });
        erase_where(facts.tests, [&](const DeviceTest& test) { return test.driver == index; });
        return lost;
    }

    /// Leaving out the variable gave the probe of the healthy machine.
    Experiment cure_without(const std::string& variable, size_t index) {
        facts.process.environment[variable] = "1";
        return {"PlainSetting", {{variable, std::nullopt}}, healthy.tests[index].probe};
    }

    void hold_gpu(size_t index) {
        fail_at(index, Step::CreatingContext).probe.recording.emplace().memory = {80, 1, {{4242, 1, "train"}}, true};
    }

    Findings findings() const { return diagnose(facts).findings; }

    Facts healthy;
};

TEST_F(Causes, ADeviceIsUsableOnlyOnceItHasComputed) {
    EXPECT_TRUE(findings().empty());
    EXPECT_EQ(devices_on_offer(facts).at(0).state, DeviceState::Usable);
    fail_at(0, Step::Building, KernelFault::BuildFailed);
    EXPECT_EQ(devices_on_offer(facts).at(0).state, DeviceState::Failed);
    EXPECT_SAID("one card cannot build a kernel");
    EXPECT_SAID("no such header");
    facts.tests.clear();
    EXPECT_EQ(devices_on_offer(facts).at(0).state, DeviceState::Listed);
}

TEST_F(Causes, AVariableIsBlamedOnlyIfItsTrialHelped) {
    DeviceTest& test = fail_at(0, Step::Building, KernelFault::BuildFailed);
    test.experiments = {cure_without("STRAY", 0)};
    EXPECT_SAID("one card cannot build a kernel, because of STRAY");
    EXPECT_SAID("unset STRAY");
    test.experiments[0].probe = facts.drivers[0].probe; // It lists the device, and nothing more.
    EXPECT_FALSE(contains(said(), "because")) << said();
}

TEST_F(Causes, AKernelOnAnotherDeviceIsNoCure) {
    fail_at(0, Step::Building, KernelFault::BuildFailed).experiments = {cure_without("STRAY", 1)};
    EXPECT_FALSE(contains(said(), "STRAY")) << said();
}

TEST_F(Causes, ABusyDeviceIsANoteThatNamesTheHolder) {
    hold_gpu(0);
    ASSERT_EQ(findings().size(), 1U);
    EXPECT_EQ(findings()[0].severity, Severity::Note);
    EXPECT_PRED2(contains, findings()[0].summary, "process 4242 (train)");
    EXPECT_EQ(devices_on_offer(facts).at(0).state, DeviceState::Untested);
}

TEST_F(Causes, AHangIsNotCalledAFailedKernel) {
    Probe& probe = test_of(0).probe;
    probe.measurement = {};
    probe.ending = Probe::TimedOut;
    probe.step = {Step::FirstLaunch};
    EXPECT_SAID("error device-hangs: one card hangs");
}

TEST_F(Causes, AFaultThatDidNotComeBackHasNoCause) {
    fail_at(0, Step::CreatingContext).passed_on_retry = true;
    EXPECT_SAID("warning driver-intermittent");
    fail_at(0, Step::Checking, KernelFault::WrongWord);
    EXPECT_SAID("error wrong-results");
}

TEST_F(Causes, ACacheInWhichNoKernelCanBeBuilt) {
    KernelCache& cache = facts.drivers[0].cache.emplace();
    cache.no_linker = true;
    fail_at(0, Step::FirstLaunch);
    EXPECT_SAID("there is no linker");
    cache.no_exec = test_of(0).is_in_own_cache = true;
    EXPECT_SAID("mounted noexec");
}

TEST_F(Causes, ACureCountsWhicheverTrialFoundIt) {
    facts.drivers[0].probe.ending = Probe::Crashed; // After it has listed its device.
    facts.drivers[0].experiments = {cure_without("FIRST", 0), cure_without("SECOND", 0)};
    facts.drivers[0].experiments[0].probe = facts.drivers[0].probe;
    EXPECT_SAID("crashes, because of SECOND");
}

TEST_F(Causes, AStaleNodeIsMadeAgainWithItsOwnNumberAndMode) {
    Recording& recording = end_listing(0, Probe::Finished).probe.recording.emplace();
    recording.calls = {{.call = "ioctl", .path = "/dev/dri/renderD128"}};
    recording.nodes = {{"/dev/dri/renderD128", 1, 128, "mem", 226, 0660}};
    EXPECT_SAID("mknod -m 660 /dev/dri/renderD128 c 226 128");
}

TEST_F(Causes, ARequirementBlamesOnlyTheLossOfADeviceThatWouldMeetIt) {
    const auto unmet = [&](const char* list) {
        return words_of({describe_unmet(facts, parse_requirement(list), offered_devices(facts), findings())});
    };
    fail_at(0, Step::Building, KernelFault::BuildFailed);
    EXPECT_PRED2(contains, unmet("count>=2"), "A device does not count: one card cannot build");
    EXPECT_FALSE(contains(unmet("memory>=900G"), "cannot build"));
    EXPECT_PRED2(contains, unmet("memory>=900G"), "the size of its memory is not known");
}

TEST_F(Causes, ASecondFaultNeitherLowersTheWorstSeverityNorHidesTheFirst) {
    const std::vector<std::function<void(size_t)>> faults{
        [&](size_t i) { end_listing(i, Probe::Crashed); },
        [&](size_t i) { end_listing(i, Probe::TimedOut); },
        [&](size_t i) { end_listing(i, Probe::LoadFailed); },
        [&](size_t i) { end_listing(i, Probe::Finished).experiments = {cure_without(format("HIDE_{}", i), i)}; },
        [&](size_t i) { end_listing(i, Probe::LoadFailed).needs.missing.emplace_back().chain = {"libgone.so"}; },
        [&](size_t i) { fail_at(i, Step::Building, KernelFault::BuildFailed); },
        [&](size_t i) { fail_at(i, Step::Building).experiments = {cure_without(format("FLAGS_{}", i), i)}; },
        [&](size_t i) { fail_at(i, Step::Checking, KernelFault::WrongWord); },
        [&](size_t i) { fail_at(i, Step::CreatingContext).passed_on_retry = true; },
        [&](size_t i) { hold_gpu(i); }};
    // These leave the driver's listing and its test as they are, so the same driver can have them too.
    const std::vector<std::function<void(size_t)>> side_faults{
        [&](size_t i) { facts.drivers[i].passing_fault.emplace().ending = Probe::Crashed; },
        [&](size_t i) {
            facts.drivers[i].experiments.push_back({setting::in_cpp_program});
            facts.drivers[i].experiments.back().probe.ending = Probe::LoadFailed;
        },
        [&](size_t i) { facts.drivers[i].cache.emplace().root_owned_folder = "/home/casey/.cache/x"; },
        [&](size_t i) {
            Gpu& gpu = facts.hardware.gpus.emplace_back();
            gpu.name = gpu.maker = i == 0 ? "AMD" : "NVIDIA";
        }};
    const auto expect_kept = [&](const auto& first, const auto& second, size_t its_driver) {
        facts = healthy;
        first(0);
        const Findings alone = findings();
        ASSERT_FALSE(alone.empty());
        second(its_driver);
        const Findings together = findings();
        ASSERT_FALSE(together.empty());
        EXPECT_FALSE(is_worse(alone.front().severity, together.front().severity)) << words_of(alone);
        for (const Finding& finding : alone)
            EXPECT_TRUE(any_of(together,
                               [&](const Finding& kept) {
                                   return kept.code == finding.code && !is_worse(finding.severity, kept.severity);
                               }))
                << finding.summary << " is not in:\n"
                << words_of(together);
    };
    for (const auto& first : faults) {
        for (const auto& second : faults)
            expect_kept(first, second, 1);
        for (const auto& second : side_faults)
            for (const size_t its_driver : {0, 1})
                expect_kept(first, second, its_driver);
    }
}

} // namespace
} // namespace icd
