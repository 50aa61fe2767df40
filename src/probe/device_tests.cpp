#include "probe/device_tests.h"

#include "base/parallel.h"
#include "base/ranges.h"
#include "causes/loss.h"
#include "os/process.h"
#include "os/scratch.h"
#include "probe/cygwin_loading.h"
#include "probe/driver_sets.h"
#include "probe/gpu_memory.h"
#include "probe/investigation.h"
#include "probe/job_maker.h"
#include "probe/probe_everything.h"
#include "query/cygwin.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/gpus.h"
#include "query/loaders.h"

#include <thread>
#include <utility>

namespace icd {
namespace {

std::optional<size_t> driver_index_behind(const Facts& facts, const Platform& platform) {
    const Driver* driver = driver_behind(facts, platform);
    return driver ? std::optional(index_of(facts, *driver)) : std::nullopt;
}

/// One like `model` for each device in the listing.
std::vector<DeviceTest> tests_for(const Facts& facts, const Probe& listing, DeviceTest model) {
    std::vector<DeviceTest> tests;
    for (const Platform& platform : listing.platforms) {
        model.platform = platform;
        model.driver = model.loader ? driver_index_behind(facts, platform) : model.driver;
        for (const Device& device : platform.devices) {
            model.device = device;
            model.task.device = tests.size();
            tests.push_back(model);
        }
    }
    return tests;
}

/// `task`, pointed at the place that the test's device has in another listing.
KernelTask task_in(const Probe& listing, const DeviceTest& test, KernelTask task) {
    task.device = 0;
    for (const Platform& platform : listing.platforms)
        for (const Device& device : platform.devices) {
            if (same_platform(platform, test.platform) && is_same_device(device, test.device))
                return task;
            ++task.device;
        }
    return task;
}

void run_test(const Facts& facts, DeviceTest& test) {
    test.probe = run_job(JobMaker(facts).job_for(test));
    if (test.probe.refusal && facts.process.caller && !test.ran_as_caller) {
        test.ran_as_caller = true;
        run_test(facts, test);
    }
}

/// The tests in a lane take turns. Each compiles, so too many at once would make a sound driver miss its deadline.
void run_lanes(const Facts& facts, const std::map<std::string, std::vector<DeviceTest*>>& lanes) {
    const auto all = mapped(lanes, [](const auto& lane) { return lane.second; });
    const size_t width = std::min<size_t>(os::most_children(), 2 * std::max(std::thread::hardware_concurrency(), 2U));
    parallel_for(all.size(), width, [&](size_t lane) {
        for (DeviceTest* test : all[lane])
            run_test(facts, *test);
    });
}

/// Devices with memory of their own are measured side by side. The rest would slow each other down.
std::string lane_for_measuring(const DeviceTest& test) {
    const Device& device = test.device;
    const bool is_apart =
        !device.is_cpu() && device.number("CL_DEVICE_HOST_UNIFIED_MEMORY") == 0 && !test.task.transfers;
    return is_apart ? device.pci_address : "";
}

/// The first child both lists the devices and tests one, so that a machine with one device starts its driver once.
std::vector<DeviceTest> measure_devices(const Facts& facts, DeviceTest first) {
    run_test(facts, first);
    const Probe listing = std::exchange(first.probe, {});
    std::vector<DeviceTest> tests = tests_for(facts, listing, first);
    const bool are_all_addressed =
        !any_of(tests, [](const DeviceTest& t) { return t.device.is_gpu() && t.device.pci_address.empty(); });
    std::map<std::string, std::vector<DeviceTest*>> lanes;
    erase_where(tests, [](const DeviceTest& test) { return !test.device.is_of_type(test.task.device_type); });
    for (DeviceTest& test : tests)
        if (test.task.device == 0)
            test.probe = listing;
        else
            lanes[are_all_addressed ? lane_for_measuring(test) : ""].push_back(&test);
    run_lanes(facts, lanes);
    return tests;
}

/// A GPU that others hold refuses a context, or runs short of memory.
void ask_who_holds_the_gpu(const Facts& facts, DeviceTest& test) {
    const std::optional<KernelFault>& fault = test.probe.measurement.fault;
    const Gpu* gpu = gpu_of(facts, test.device);
    if (!gpu || !fault || !(is_shortage(fault->error) || fault->step.kind == Step::CreatingContext))
        return;
    const std::optional<GpuMemory> memory = find_gpu_memory(facts, JobMaker(facts).job_for(test), *gpu, test.device);
    if (memory && memory->is_taken())
        test.probe.recording.emplace().memory = memory;
}

/// Some pairs of drivers fail only once a kernel is compiled.
void look_for_conflict(const Facts& facts, const Loader& loader, const Driver& own, DeviceTest& test) {
    const std::vector<const Driver*> drivers = loaded_from(facts, loader, loader.sources);
    const KernelTask task = test.task.tiny ? tiny_task : KernelTask{.quick = true};
    const auto fails = [&](const std::vector<const Driver*>& set) {
        return has(set, &own) &&
               !try_together(facts, loader, set, task_in(try_together(facts, loader, set), test, task))
                    .kernels_passed();
    };
    if (drivers.size() < 2 || fails({&own}) || !fails(drivers))
        return;
    test.conflict =
        mapped(smallest_subset(drivers, fails), [&](const Driver* driver) { return index_of(facts, *driver); });
    test.conflict.resize(test.conflict.size() < 2 ? 0 : test.conflict.size());
}

void find_why_tests_failed(Facts& facts, std::vector<DeviceTest>& tests) {
    std::vector<std::function<void()>> tasks;
    for (DeviceTest& test : tests)
        if (test.has_failed())
            tasks.emplace_back([&] {
                ask_who_holds_the_gpu(facts, test);
                // A hang would take the whole deadline again for each set that is tried.
                if (test.has_failed() && test.loader && test.driver && test.probe.ending != Probe::TimedOut)
                    do_if_possible("look for a conflict", [&] {
                        look_for_conflict(facts, facts.loaders[*test.loader], facts.drivers[*test.driver], test);
                    });
            });
    run_side_by_side(tasks);
    investigate(facts, losses_in(facts, tests));
}

} // namespace

void test_devices_in_service(Facts& facts) {
    std::vector<DeviceTest> tests;
    const Loader* loader = default_loader(facts);
    if (loader && loader->probe.works())
        tests = tests_for(facts, loader->probe, {.task = tiny_task, .loader = index_of(facts, *loader)});
    for (const Driver& driver : facts.drivers)
        if (driver.probe.works() && registration_of(facts, driver) &&
            !(loader && lists_all_of(loader->probe, driver.probe)))
            append(tests, tests_for(facts, driver.probe, {.driver = index_of(facts, driver), .task = tiny_task}));
    // A driver that gives absurd answers has its own finding, and may claim hundreds of devices.
    erase_where(tests,
                [&](const DeviceTest& test) { return test.driver && facts.drivers[*test.driver].probe.is_harmful(); });
    tests.resize(std::min(tests.size(), most_devices));
    const bool has_scratch = os::has_room_for_scratch();
    std::map<std::string, std::vector<DeviceTest*>> lanes;
    for (DeviceTest& test : tests) {
        const std::optional<KernelCache> cache = test.driver ? facts.drivers[*test.driver].cache : std::nullopt;
        test.is_in_own_cache = !has_scratch || (cache && cache->is_suspect());
        // Two drivers take turns on one GPU, which may admit only one process.
        lanes[test.device.pci_address.empty() ? std::to_string(&test - tests.data()) : test.device.pci_address]
            .push_back(&test);
    }
    run_lanes(facts, lanes);
    facts.tests = tests;
    find_why_tests_failed(facts, facts.tests);
}

Verification verify_drivers(Facts& facts, const std::vector<const Driver*>& drivers, const KernelTask& task) {
    Verification verification;
    for (const Driver* driver : drivers) {
        std::vector<DeviceTest> tests;
        if (!JobMaker(facts).restraint_on(*driver))
            tests = measure_devices(facts, {.driver = index_of(facts, *driver), .task = task});
        if (tests.empty() && task.device_type == 0) // Otherwise the requirement speaks of it.
            verification.deviceless.push_back(index_of(facts, *driver));
        append(verification.tests, tests);
    }
    find_why_tests_failed(facts, verification.tests);
    return verification;
}

Verification verify_loader(Facts& facts, const Loader& loader, const KernelTask& task) {
    Verification verification;
    if (!loader.probe.restraint && !meets_fatal_entry(facts, loader))
        verification.tests = measure_devices(facts, {.task = task, .loader = index_of(facts, loader)});
    const bool all_passed = !verification.tests.empty() &&
                            !any_of(verification.tests, [](const DeviceTest& test) { return !test.has_passed(); });
    if (!all_passed && !facts.probed)
        probe_everything(facts);
    if (!all_passed && loader.probe.ending != Probe::Finished) {
        // One driver that kills the loader must not keep the others from their test.
        std::vector<const Driver*> drivers = loaded_from(facts, loader, loader.sources);
        erase_where(drivers, [](const Driver* driver) { return !driver->probe.works(); });
        verification = verify_drivers(facts, drivers, task);
        verification.bypassed_loader = true;
        return verification;
    }
    for (DeviceTest& test : verification.tests) // Probed facts may tell more.
        test.driver = driver_index_behind(facts, test.platform);
    find_why_tests_failed(facts, verification.tests);
    return verification;
}

std::vector<DeviceTest> verify_as_cygwin(const Facts& facts, const EntrySource& source, const Driver& driver,
                                         const KernelTask& task) {
    const Entry* bridged = bridge_entry_for(source, driver);
    Job job = JobMaker(facts).job_as_cygwin(bridged ? bridged->literal.path : name_opened_by_cygwin(facts, driver));
    const Probe listing = bridged && bridged->distrust ? Probe() : run_job(job);
    std::vector<DeviceTest> tests = tests_for(facts, driver.probe, {.driver = index_of(facts, driver), .task = task});
    job.has_cold_caches = true;
    for (DeviceTest& test : tests) {
        job.kernels = task_in(listing, test, task);
        test.probe = listing.works() ? run_job(job) : listing;
    }
    return tests;
}

} // namespace icd
