#include "probe/watching.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "causes/suspects.h"
#include "discover/disk.h"
#include "knowledge/gpu_makers.h"
#include "knowledge/vendors.h"
#include "os/observer.h"
#include "probe/failed_loads.h"
#include "probe/gpu_memory.h"
#include "probe/job_maker.h"
#include "probe/watch_session.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/gpus.h"
#include "query/variables.h"

#include <CL/cl.h>
#include <utility>

namespace icd {
namespace {

constexpr size_t longest_output = 8 << 10;
constexpr size_t most_log_lines = 6;

Probe run(const Job& job) {
    return job.kernels ? run_with_cold_caches(job) : run_job(job);
}

/// Where the first run hung, the second need only get as far.
Job with_short_deadline(Job job, const Probe& failure) {
    if (failure.ending == Probe::TimedOut)
        job.timeout = std::min(job.timeout, 2 + 2 * std::max(failure.seconds - failure.death.deadline, 0.0));
    return job;
}

Probe run_watched(const Facts& facts, Job job, const Driver* driver) {
    job.watched = true;
    for (const auto& [name, value] : driver ? vendor_of(*driver).debug_settings : Environment())
        job.environment[name] = value;
    std::optional<WatchSession> session;
    if (WatchSession::is_possible())
        job.environment["LD_AUDIT"] =
            session.emplace(true, job.user).audit_list(changed(facts.process.environment, job.environment));
    Probe probe = run(job);
    Recording& recording = probe.recording ? *probe.recording : probe.recording.emplace();
    if (session)
        recording.requests = library_requests(session->read().events);
    erase_where(recording.requests,
                [](const LibraryRequest& request) { return request.requester.empty(); }); // Our own.
    recording.requests.resize(std::min(recording.requests.size(), most_recorded_requests));
    return probe;
}

Strings kernel_lines_about(const Facts& facts, const std::vector<const Gpu*>& gpus) {
    Strings lines = gpus.empty() ? Strings() : os::kernel_complaints(facts.request.hardware_root + "/dev/kmsg");
    erase_where(lines, [&](const std::string& line) {
        return !any_of(gpus, [&](const Gpu* gpu) {
            const OutOfTreeModule* module = find_out_of_tree_module(gpu->module);
            return contains(line, gpu->address) || (module && starts_with(line, module->log_prefix));
        });
    });
    return {lines.end() - static_cast<ptrdiff_t>(std::min(lines.size(), most_log_lines)), lines.end()};
}

std::vector<NodeNumber> numbers_of_failing_nodes(const Facts& facts, const std::vector<FailedSystemCall>& calls) {
    const std::string all = Disk(facts.request.hardware_root).text("/proc/devices");
    std::vector<NodeNumber> nodes;
    for (const FailedSystemCall& call : calls) {
        const bool may_be_another =
            call.purpose == FailedSystemCall::Device || call.error == FailedSystemCall::NoDevice;
        const auto number = may_be_another ? os::device_number(call.path) : std::nullopt;
        if (!number || any_of(nodes, [&](const NodeNumber& node) { return node.path == call.path; }))
            continue;
        NodeNumber node{call.path, number->major_number, number->minor_number};
        const std::string own_name =
            file_name(parent_of(call.path)) == "dri" ? "drm" : trim(file_name(call.path), "0123456789");
        for (const std::string& line : words(all.substr(0, all.find("Block devices")), "\n")) {
            const Strings fields = words(line);
            const auto major = fields.size() == 2 ? parse_number(fields[0]) : std::nullopt;
            node.belongs_to = major == node.major_number ? fields[1] : node.belongs_to;
            if (major && fields[1] == own_name && node.right_major != node.major_number)
                node.right_major = static_cast<unsigned>(*major);
        }
        nodes.push_back(node);
    }
    return nodes;
}

void try_raising_a_limit(const Facts& facts, Job job, const Probe& failure, Recording& recording) {
    job.watched = true;
    for (const Resource resource : doubtful_limits(facts.process, recording)) {
        Limits raised = facts.process.limits;
        limit_on(resource, raised) = std::nullopt;
        job.limits = raised;
        const Probe probe = run(job);
        if (job.kernels ? probe.kernels_passed()
                        : probe.works() && (!failure.works() || probe.device_count() > failure.device_count())) {
            recording.cured_by_raising = resource;
            return;
        }
        if (!recording.not_cured_by_raising && probe.recording && probe.recording->traced &&
            !call_against_a_limit(facts.process, *probe.recording))
            recording.not_cured_by_raising = resource;
    }
}

void sort_out_loads(const Vendor& vendor, Recording& recording) {
    const auto is_among = [](const FailedLoad& load, const Strings& patterns) {
        return any_of(patterns, [&](const std::string& pattern) { return matches(file_name(load.name), pattern); });
    };
    erase_where(recording.loads, [&](const FailedLoad& load) { return is_among(load, vendor.optional_libraries); });
    for (FailedLoad& load : recording.loads)
        load.is_needed = contains(recording.output, load.name) ||
                         any_of(vendor.companions, [&](const Strings& names) { return is_among(load, names); });
}

void record(const Facts& facts, const Job& plain_job, const Driver* driver, const std::vector<const Gpu*>& gpus,
            Probe& failure) {
    const Job job = with_short_deadline(plain_job, failure);
    const Probe again = run_watched(facts, job, driver);
    Recording recording = again.recording.value_or(Recording());
    recording.output = again.output.substr(again.output.size() - std::min(again.output.size(), longest_output));
    if (again.ending != failure.ending || again.step.kind != failure.step.kind || !failure.died())
        recording.locations.clear();
    recording.loads = explain_requests(facts, job, std::exchange(recording.requests, {}));
    sort_out_loads(driver ? vendor_of(*driver) : Vendor(), recording);
    recording.nodes = numbers_of_failing_nodes(facts, recording.calls);
    recording.kernel_log = kernel_lines_about(facts, gpus);
    try_raising_a_limit(facts, job, failure, recording);
    if (!again.refusal)
        failure.recording = recording;
}

bool is_worth_watching(const Facts& facts, const Driver& driver) {
    const Probe& probe = driver.probe;
    const bool has_its_cause = !driver.needs.missing.empty() || any_of(driver.experiments, [&](const Experiment& e) {
        return e.probe.works() && (!probe.works() || e.probe.device_count() > probe.device_count());
    });
    if (probe.ending == Probe::NotRun || probe.ending == Probe::NotADriver || has_its_cause ||
        !(registration_of(facts, driver) || driver.requested))
        return false;
    if (probe.ending != Probe::Finished)
        return true;
    const bool misses_a_gpu = !unserved_gpus(facts, driver).empty();
    if (probe.works())
        return misses_a_gpu && vendor_of(driver).kind == Vendor::Gpu && !is_scheduled(facts.process) &&
               facts.hardware.sandbox.empty();
    return misses_a_gpu || !driver.vendor || driver.vendor->kind == Vendor::Cpu;
}

} // namespace

void watch_failing_drivers(Facts& facts) {
    const JobMaker jobs(facts);
    std::vector<std::function<void()>> tasks;
    for (Driver& driver : facts.drivers) {
        const std::vector<const Gpu*> gpus = unserved_gpus(facts, driver);
        Job job = jobs.job_for({&driver});
        if (const std::string chooser(vendor_of(driver).mesa_variable);
            !chooser.empty() && !facts.process.variable(chooser))
            job.environment[chooser] = mesa_names_for(gpus); // Or it would not even try.
        if (is_worth_watching(facts, driver))
            tasks.emplace_back([&, job, gpus] { record(facts, job, &driver, gpus, driver.probe); });
        job.kernels = KernelTask{.build_only = true};
        for (Experiment& experiment : driver.experiments)
            if (experiment.purpose == Experiment::Build && !experiment.probe.kernels_passed())
                tasks.emplace_back([&, job] { record(facts, job, &driver, {}, experiment.probe); });
    }
    // Drivers that each fit within a limit may not do so together.
    for (Loader& loader : facts.loaders)
        if (loader.conflict)
            tasks.emplace_back([&] { record(facts, jobs.job_for(loader), nullptr, {}, loader.probe); });
    run_side_by_side(tasks);
}

void watch_failed_test(const Facts& facts, const Job& job, DeviceTest& test) {
    const std::optional<KernelFault>& fault = test.probe.measurement.fault;
    if (test.probe.kernels_passed() || test.probe.refusal || test.probe.measurement.has_wrong_data())
        return;
    const Gpu* gpu = gpu_of(facts, test.device);
    record(facts, job, driver_behind(facts, test.platform), gpu ? std::vector{gpu} : std::vector<const Gpu*>(),
           test.probe);
    const bool is_shortage =
        fault &&
        has(std::vector{CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY}, fault->error);
    if (gpu && is_shortage && test.probe.recording)
        test.probe.recording->memory = find_gpu_memory(facts, job, *gpu, test.device);
}

} // namespace icd
