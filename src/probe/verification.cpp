#include "probe/verification.h"

#include "base/ranges.h"
#include "os/scratch.h"
#include "probe/cygwin_loading.h"
#include "probe/probe_everything.h"
#include "probe/trial.h"
#include "probe/watching.h"
#include "query/cygwin.h"
#include "query/drivers.h"
#include "query/loaders.h"

namespace icd {
namespace {

std::vector<DeviceTest> tests_for(const Probe& listing) {
    std::vector<DeviceTest> tests;
    for (const Platform& platform : listing.platforms)
        for (const Device& device : platform.devices)
            tests.push_back({platform, device, {}, {}, {}});
    return tests;
}

Probe run_on(Job job, KernelTask task, size_t device, const Progress& progress) {
    task.device = device;
    job.kernels = task;
    return run_with_cold_caches(job, [&](const Probe& so_far) {
        const std::vector<DeviceTest> known = progress ? tests_for(so_far) : std::vector<DeviceTest>();
        if (device < known.size())
            progress(known[device].device.name(), so_far.step);
    });
}

/// Devices with memory of their own run side by side. The rest would slow each other down, and so take turns.
std::string lane_of(const Device& device, const KernelTask& task) {
    const bool alone = !device.is_cpu() && device.number("CL_DEVICE_HOST_UNIFIED_MEMORY") == 0 && !task.transfers;
    return alone ? device.pci_address : "";
}

/// The first child both lists the devices and tests one, so that a machine with one device starts its driver once.
std::vector<DeviceTest> test_devices(const Facts& facts, Job job, const KernelTask& task, const Progress& progress) {
    Probe first = run_on(job, task, 0, progress);
    if (first.refusal.has_value() && facts.process.caller) {
        job = JobMaker(facts).as_caller(job);
        first = run_on(job, task, 0, progress);
    }
    std::vector<DeviceTest> tests = tests_for(first);
    std::map<std::string, std::vector<size_t>> lanes;
    const bool all_addressed =
        !any_of(tests, [](const DeviceTest& t) { return t.device.is_gpu() && t.device.pci_address.empty(); });
    for (size_t i = 1; i < tests.size(); ++i)
        lanes[all_addressed ? lane_of(tests[i].device, task) : ""].push_back(i);
    std::vector<std::function<void()>> tasks;
    tasks.reserve(lanes.size());
    for (const auto& lane : lanes)
        tasks.emplace_back([&] {
            for (const size_t i : lane.second)
                tests[i].probe = run_on(job, task, i, progress);
        });
    run_side_by_side(tasks);
    if (!tests.empty())
        tests.front().probe = first;
    for (size_t i = 0; i < tests.size(); ++i) {
        const Probe& failure = tests[i].probe;
        job.kernels = task;
        job.kernels->device = i;
        job.kernels->build_only = failure.step.kind == Step::CreatingContext || failure.step.kind == Step::Building;
        watch_failed_test(facts, job, tests[i]);
    }
    return tests;
}

/// Where a device stands among all the devices of a listing.
size_t position_in(const Probe& listing, const DeviceTest& test) {
    const std::vector<DeviceTest> all = tests_for(listing);
    const DeviceTest* found = first_where(all, [&](const DeviceTest& other) {
        return same_platform(other.platform, test.platform) && other.device.name() == test.device.name() &&
               other.device.pci_address == test.device.pci_address;
    });
    return found ? static_cast<size_t>(found - all.data()) : all.size();
}

/// Some pairs of drivers fail only once a kernel is compiled.
void look_for_conflict(const Facts& facts, const Loader& loader, const Driver& own, DeviceTest& test) {
    const std::vector<const Driver*> drivers = loaded_from(facts, loader, loader.sources);
    const KernelTask quick{0, true};
    if (drivers.size() < 2 || !os::can_make_scratch() ||
        !run_on(JobMaker(facts).job_for({&own}), quick, position_in(own.probe, test), {}).kernels_passed())
        return;
    const auto fails = [&](const std::vector<const Driver*>& set) {
        return has(set, &own) &&
               !try_together(facts, loader, set, KernelTask{position_in(try_together(facts, loader, set), test), true})
                    .kernels_passed();
    };
    const auto culprits = fails(drivers) ? smallest_failing_set(drivers, fails) : std::vector<const Driver*>();
    if (culprits.size() > 1)
        test.conflict = mapped(culprits, [&](const Driver* driver) { return index_of(facts, *driver); });
}

} // namespace

Verification verify_drivers(const Facts& facts, const std::vector<const Driver*>& drivers, const KernelTask& task,
                            const Progress& progress) {
    const JobMaker jobs(facts);
    Verification verification;
    for (const Driver* driver : drivers) {

        std::vector<DeviceTest> tests;
        if (!jobs.restraint_on(*driver))
            tests = test_devices(facts, jobs.job_for({driver}), task, progress);
        for (DeviceTest& test : tests)
            test.driver = index_of(facts, *driver);
        if (tests.empty())
            verification.deviceless.push_back(index_of(facts, *driver));
        append(verification.tests, tests);
    }
    return verification;
}

Verification verify_loader(Facts& facts, const Loader& loader, const KernelTask& task, const Progress& progress) {
    Verification verification;
    if (!loader.probe.restraint && !meets_fatal_entry(facts, loader))
        verification.tests = test_devices(facts, JobMaker(facts).job_for(loader), task, progress);
    const bool all_passed = !verification.tests.empty() &&
                            !any_of(verification.tests, [](const DeviceTest& t) { return !t.probe.kernels_passed(); });
    if (!all_passed && !facts.probed)
        probe_everything(facts);
    if (!all_passed && loader.probe.ending != Probe::Finished) {
        // One driver that kills the loader must not keep the others from their test.
        std::vector<const Driver*> drivers = loaded_from(facts, loader, loader.sources);
        erase_where(drivers, [](const Driver* driver) { return !driver->probe.works(); });
        verification = verify_drivers(facts, drivers, task, progress);
        verification.bypassed_loader = true;
        return verification;
    }
    for (DeviceTest& test : verification.tests) {
        const Driver* driver = driver_behind(facts, test.platform);
        if (driver)
            test.driver = index_of(facts, *driver);
        if (driver && !test.probe.kernels_passed())
            look_for_conflict(facts, loader, *driver, test);
    }
    return verification;
}

std::vector<DeviceTest> verify_as_cygwin(const Facts& facts, const EntrySource& source, const Driver& driver,
                                         const KernelTask& task) {
    const Entry* bridged = bridge_entry_for(source, driver);
    const Job job =
        JobMaker(facts).job_as_cygwin(bridged ? bridged->literal.path : name_opened_by_cygwin(facts, driver));
    const Probe listing = bridged && bridged->distrust ? Probe() : run_job(job);
    std::vector<DeviceTest> tests = tests_for(driver.probe);
    for (DeviceTest& test : tests) {
        test.driver = index_of(facts, driver);
        test.probe = listing.works() ? run_on(job, task, position_in(listing, test), {}) : listing;
    }
    return tests;
}

} // namespace icd
