#include "probe/recording.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "discover/disk.h"
#include "knowledge/gpu_makers.h"
#include "knowledge/vendors.h"
#include "os/observer.h"
#include "probe/failed_loads.h"

#include "causes/suspects.h"
#include "discover/device_node.h"
#include "os/files.h"
#include "probe/job_maker.h"
#include "probe/watch_session.h"
#include "query/gpus.h"

#include <CL/cl.h>
#include <utility>

namespace icd {
namespace {

constexpr size_t longest_output = 8 << 10;
constexpr size_t most_log_lines = 6;
constexpr size_t most_tried_nodes = 80; ///< Some drivers try all 64 render nodes.

Probe run_watched(const Facts& facts, Job job, const Driver* driver) {
    job.watched = true;
    for (const auto& [name, value] : driver ? vendor_of(*driver).debug_settings : Environment())
        job.environment[name] = value;
    std::optional<WatchSession> session;
    if (!facts.host.windows && WatchSession::is_possible()) // There a probe watches itself.
        job.environment["LD_PRELOAD"] =
            session.emplace(true, job.user).preload_list(changed(facts.process.environment, job.environment));
    Probe probe = run_job(job);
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
        node.mode = os::status(call.path).mode & 0777;
        node.group = os::status(call.path).group;
        nodes.push_back(node);
    }
    return nodes;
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

} // namespace

Probe run_and_record(const Facts& facts, const Loss& loss, Job job) {
    const Vendor vendor = loss.driver ? vendor_of(*loss.driver) : Vendor();
    if (const std::string chooser(vendor.mesa_variable);
        !chooser.empty() && !loss.test && !facts.process.variable(chooser))
        job.environment[chooser] = mesa_names_for(loss.gpus); // Without it, Mesa does not even try the GPU.
    Probe again = run_watched(facts, job, loss.driver);
    Recording recording = again.recording.value_or(Recording());
    const Probe& failure = loss.failure();
    recording.output = again.output.substr(again.output.size() - std::min(again.output.size(), longest_output));
    if (again.ending != failure.ending || again.step.kind != failure.step.kind || !failure.died())
        recording.locations.clear();
    recording.loads = explain_requests(facts, job, std::exchange(recording.requests, {}));
    sort_out_loads(vendor, recording);
    recording.nodes = numbers_of_failing_nodes(facts, recording.calls);
    for (const FailedSystemCall& call : recording.calls)
        if (is_about_a_node(call) && recording.tried_nodes.size() < most_tried_nodes &&
            !any_of(recording.tried_nodes, [&](const DeviceNode& node) { return node.path == call.path; }))
            recording.tried_nodes.push_back(inspect_node(Disk(""), facts.process, call.path));
    recording.kernel_log = kernel_lines_about(facts, loss.gpus);
    again.recording = recording;
    return again;
}

} // namespace icd
