#include "child/child.h"

#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "child/device_queries.h"
#include "child/measure.h"
#include "child/messages.h"
#include "child/nvml.h"
#include "os/child_rights.h"
#include "os/confinement.h"
#include "os/files.h"
#include "os/library.h"
#include "os/memory.h"
#include "os/ownership.h"
#include "os/process.h"
#include "os/scratch.h"
#include "os/system.h"
#include <cstdio>

namespace icd {
namespace {

std::optional<std::vector<OpenPlatform>> open_platforms(const ChildTask& job) {
    if (!job.loader.empty())
        return open_loader(job.loader);
    std::vector<OpenPlatform> platforms;
    for (const std::string& driver : job.drivers) {
        const auto opened = open_driver(driver, job.as_cygwin);
        if (!opened && job.drivers.size() == 1)
            return std::nullopt;
        append(platforms, opened.value_or(std::vector<OpenPlatform>()));
    }
    return platforms;
}

os::CodeGuard guard_for(const ChildTask& job) {
    const auto judge = [&job, access = os::UserAccess()](const std::string& path) mutable {
        const bool vouched = any_of(job.vouched, [&](const std::string& place) { return is_within(path, place); });
        return vouched ? std::nullopt : access.to_replace(path);
    };
    const auto on_refusal = [](const std::string& path, const Exposure& exposure) {
        tell({.refusal = Distrust{exposure, Distrust::Dependency, path}});
    };
    return {judge, on_refusal};
}

void do_job(const ChildTask& job) {
    if (job.memory_query)
        return tell({.ending = Probe::Finished,
                     .memory = ask_management_library(job.memory_query->library, job.memory_query->pci_address)});

    for (const std::string& library : job.preloads)
        os::load_library(library, os::Binding::Global);
    const auto platforms = open_platforms(job);
    if (!platforms)
        return;
    std::vector<std::pair<const OpenPlatform*, cl_device_id>> devices;
    for (const OpenPlatform& platform : *platforms)
        for (cl_device_id device : describe_platform(platform, job.all_properties))
            devices.emplace_back(&platform, device);
    if (job.kernels && job.kernels->device < devices.size()) {
        const auto [platform, device] = devices[job.kernels->device];
        if (has_type(platform->calls, device, job.kernels->device_type))
            tell({.measurement =
                      measure(platform->calls, platform->id, device, *job.kernels, os::available_memory(), tell_step)});
    }
    tell({.ending = Probe::Finished, .footprint = os::own_footprint()});
}

Environment withheld_variables() {
    Environment variables;
    for (const auto& [name, value] : os::environment())
        if (starts_with(name, withheld_prefix))
            variables[name.substr(withheld_prefix.size())] = value;
    return variables;
}

/// The order is the rule for root: first the gate or the change of user, and only then the job's directory and
/// variables.
void settle_rights_and_setting(const ChildTask& job, const std::optional<os::CodeGuard>& guard) {
    const bool are_variables_withheld = withholds_variables();
    if (job.limits)
        os::set_limits(*job.limits);
    const os::Observer tell_parent = [](const Observation& seen) { tell({.observation = seen}); };
    os::begin_child(guard, job.watched ? tell_parent : nullptr);
    if (job.user)
        os::give_up_root({std::to_string(*job.user), "", *job.user, job.group, job.groups});
    try {
        if (!job.directory.empty())
            os::change_directory(job.directory);
    } catch (const Failure&) { // A daemon can stay in a directory that its new user could not enter.
        os::change_directory("/");
    }
    if (!are_variables_withheld)
        return;
    ChildTask again = job;
    again.restarted = true;
    Strings arguments{std::string(child_flag)};
    append(arguments, encode_task(again));
    os::adopt_variables(withheld_variables(), arguments);
}

} // namespace

int run_child(const Strings& arguments) {
    const ChildTask job = decode_task(arguments);
    if (job.restarted)
        os::resume_child();
    else
        settle_rights_and_setting(job, job.guarded ? std::optional(guard_for(job)) : std::nullopt);
    if (job.tells_limits)
        tell({.limits = os::limits()});
    if (job.watched) // A crash would lose what the driver had left in a buffer.
        std::setvbuf(stdout, nullptr, _IONBF, 0);
    if (job.user) // Root does not clear another user's, since that user could redirect the removal.
        os::remove_abandoned_scratch();
    std::optional<os::ScratchDirectory> scratch;
    if (!job.scratch_variables.empty() && os::has_room_for_scratch()) {
        const std::string& path = scratch.emplace().path();
        for (const std::string& name : job.scratch_variables)
            os::set_variable(name, path);
    }
    if (!job.program.empty()) {
        tell({.ending = Probe::Finished}); // Its status says the rest.
        return os::run_attached({{job.program}, {}}).status;
    }
    if (!job.security_label.empty())
        os::take_label(job.security_label);
    do_job(job);
    tell_step({Step::Exiting}); // A driver that fails in its destructors fails every program.
    return 0;
}

} // namespace icd
