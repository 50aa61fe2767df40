// Rules for machines that a test cannot set up, judged from facts written by hand. They run on every system.
#include "hand_built.h"
#include "knowledge/loader_rules.h"

namespace icd {
namespace {

const std::string vendors_key = R"(HKLM\SOFTWARE\Khronos\OpenCL\Vendors)";
const std::string packages = R"(C:\Windows\System32\DriverStore\FileRepository\)";

class WindowsRules : public Rules {
protected:
    WindowsRules()
        : nvidia(driver(packages + R"(nv.inf_1\nvopencl64.dll)")),
          adapters(source(EntrySource::Adapters, "OpenCLDriverName")),
          key(source(EntrySource::RegistryKey, vendors_key)) {
        facts.host.windows = true;
        name_in(adapters, nvidia.library);
    }

    Driver& nvidia;
    EntrySource& adapters;
    EntrySource& key;
};

TEST_F(WindowsRules, AnAdaptersDriverIsNotRepeatedInTheVendorsKey) {
    loader({0, 1}, {&nvidia});
    nvidia.requested = true;
    EXPECT_EQ(said(), "");
    EXPECT_TRUE(planned().empty());
}

TEST_F(WindowsRules, AnOldLoaderGetsTheValueOnlyWhenAsked) {
    loader({1}, {});
    EXPECT_SAID("too old to read the adapters' own keys");
    EXPECT_TRUE(planned().empty());
    nvidia.requested = true;
    ASSERT_EQ(planned().size(), 1U);
    EXPECT_EQ(planned()[0].path(), vendors_key + "\\" + nvidia.path());
}

TEST_F(WindowsRules, AValueForALeftoverPackageIsRemoved) {
    Driver& leftover = driver(packages + R"(nv.inf_2\nvopencl64.dll)");
    leftover.standing = Driver::Leftover;
    name_in(key, leftover.library);
    loader({0, 1}, {&nvidia, &leftover});
    EXPECT_SAID("warning icd-leftover");
    ASSERT_EQ(planned().size(), 1U);
    EXPECT_EQ(planned()[0].after.kind, ItemState::Absent);
}

TEST_F(WindowsRules, AnAdaptersOwnKeyIsNeverEdited) {
    Library gone;
    gone.path = packages + R"(gone\amdocl64.dll)";
    name_in(adapters, gone);
    loader({0, 1}, {&nvidia});
    EXPECT_SAID("Reinstall this adapter's display driver");
    EXPECT_TRUE(planned().empty());
    facts.request.disable = {"nvidia"};
    EXPECT_ANY_THROW(diagnose(facts));
}

TEST_F(WindowsRules, AnOversizedValueHidesThoseAfterIt) {
    name_in(key, driver(R"(C:\a\first.dll)").library, std::string(8, '\0'));
    name_in(key, driver(R"(C:\a\second.dll)").library);
    EXPECT_EQ(reaction_to(loader({0, 1}, {&nvidia}).library, key, key.entries[1]), Reaction::Skips);
}

TEST_F(WindowsRules, CygwinsOwnDriverIsNeverCalledBroken) {
    Driver& pocl = driver(R"(C:\cygwin64\bin\cygpocl-2.dll)");
    pocl.probe = {};
    pocl.library.needs_cygwin = true;
    EntrySource& vendors = source(EntrySource::Directory, R"(C:\cygwin64\etc\OpenCL\vendors)");
    vendors.reading.cygwin = CygwinTree{R"(C:\cygwin64)"};
    name_in(vendors, pocl.library);
    loader({0, 1}, {&nvidia});
    Loader& cygwins = loader({2}, {});
    cygwins.cygwin = vendors.reading.cygwin;
    cygwins.probe = {};
    EXPECT_FALSE(contains(said(), "pocl")) << said();
    ASSERT_EQ(planned().size(), 1U);
    EXPECT_EQ(planned()[0].after.bytes,
              "/cygdrive/c/Windows/System32/DriverStore/FileRepository/nv.inf_1/nvopencl64.dll\n");
}

class ShutOutUser : public Rules {
protected:
    ShutOutUser() {
        name_in(source(EntrySource::Directory, "/etc/OpenCL/vendors"),
                driver("/opt/rocm/lib/libamdocl64.so", false).library);
        loader({0}, {});
        facts.process.user = {"casey", "/home/casey", 1000, 1000, {1000}};
        Gpu& gpu = facts.hardware.gpus.emplace_back();
        gpu.maker = "AMD";
        gpu.module = "amdgpu";
        gpu.nodes = {{"/dev/kfd", true, 0660, 109, "render", DeviceNode::Denied}};
    }
};

TEST_F(ShutOutUser, IsToldWhichGroupToJoin) {
    EXPECT_SAID("sudo usermod -aG render casey");
}

TEST_F(ShutOutUser, WhoHasJoinedIsToldToLogInAgain) {
    facts.process.user.groups.push_back(109);
    EXPECT_SAID("Log out and in again");
    EXPECT_FALSE(contains(said(), "usermod"));
}

TEST_F(ShutOutUser, InAContainerGetsItsRuntimesFlagToo) {
    facts.hardware.sandbox = "Docker";
    EXPECT_SAID("docker run --group-add 109");

    facts.hardware.sandbox = "Kubernetes";
    EXPECT_SAID("supplementalGroups: [109]");
}

TEST_F(ShutOutUser, ByAControlGroupIsNoFaultInASchedulersJob) {
    facts.hardware.gpus[0].nodes[0].access = DeviceNode::Blocked;
    EXPECT_SAID("a control group");
    facts.process.environment["SLURM_JOB_ID"] = "1";
    EXPECT_FALSE(contains(said(), "device-permission"));
}

TEST_F(Rules, ADriverThatFailsOnlyInCppPrograms) {
    Driver& intel = driver("/env/libintelocl.so");
    intel.needs.own_cpp_runtime = "/env/libstdc++.so.6";
    intel.experiments = {{setting::in_cpp_program}};
    intel.experiments[0].probe.ending = Probe::LoadFailed;
    name_in(source(EntrySource::Directory, "/v"), intel.library);
    loader({0}, {&intel});
    EXPECT_SAID("not in C++ programs");
    EXPECT_SAID("export LD_PRELOAD=/env/libstdc++.so.6");
}

TEST_F(Rules, UnderSudoTheCommandCarriesWhatAVariableFound) {
    driver("/opt/x/libacme.so").origin.found_by = FoundBy::variable_named("LD_LIBRARY_PATH");
    source(EntrySource::Directory, "/v").state.writable = false;
    loader({0}, {});
    EXPECT_SAID("sudo icd-doctor fix --write --driver /opt/x/libacme.so");
}

} // namespace
} // namespace icd
