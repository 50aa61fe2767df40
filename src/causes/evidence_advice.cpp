#include "causes/evidence_advice.h"

#include "advice/commands.h"
#include "advice/packages.h"
#include "advice/system.h"
#include "advice/variables.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "causes/evidence_phrases.h"
#include "knowledge/distributions.h"
#include "knowledge/limits.h"
#include "knowledge/sandboxes.h"
#include "wording/phrases.h"

namespace icd {
namespace {

std::vector<Advice> sandbox_advice(const Facts& facts, const std::string& node) {
    const Sandbox* sandbox = find_sandbox(facts.hardware.sandbox);
    if (!sandbox)
        return {{"A control group or a security policy forbids that. On a cluster, ask the scheduler for the device."}};
    return {
        {format("This is inside {}. Start it with the device:", sandbox->name), {}, {with_nodes(*sandbox, {node})}}};
}

std::vector<Advice> remedy_for_call(const Facts& facts, const FailedSystemCall& call) {
    const bool is_node = is_within(call.path, "/dev") && !is_within(call.path, "/dev/shm");
    switch (call.error) {
    case FailedSystemCall::Missing:
        if (call.purpose == FailedSystemCall::NewFile)
            return {{"makes the folder that it wants to write in",
                     user_command(facts, {"mkdir", "-p"}, {parent_of(call.path)})}};
        if (is_within(call.path, "/run") || is_within(call.path, "/var/run"))
            return {{format("Start the service that makes {}.", call.path)}};
        if (is_node)
            return facts.hardware.sandbox.empty()
                       ? std::vector<Advice>{{format("Load the kernel module that makes {}.", call.path)}}
                       : sandbox_advice(facts, call.path);
        return restore_advice(facts, call.purpose == FailedSystemCall::Library ? file_name(call.path) : call.path,
                              false);
    case FailedSystemCall::Empty:
    case FailedSystemCall::NotExecutable:
        return restore_advice(facts, call.path, true);
    case FailedSystemCall::Denied:
        return {{format("shows which part is closed to {}; open it with chmod, or join its group",
                        facts.process.person().name),
                 user_command(facts, {"namei", "-l"}, {call.path})}};
    case FailedSystemCall::Forbidden:
        return is_node ? sandbox_advice(facts, call.path)
                       : std::vector<Advice>{
                             {format("A sandbox or a security policy forbids {}. Allow it there.", call.call)}};
    case FailedSystemCall::ReadOnly:
        return {{format("{} is on a read-only mount. Remount that, or mount a writable folder there.", call.path)}};
    case FailedSystemCall::MountedNoExec:
    case FailedSystemCall::MountedNoDev:
        return {{format("shows the mount; remount it without {}, or move the file",
                        call.error == FailedSystemCall::MountedNoDev ? "nodev" : "noexec"),
                 user_command(facts, {"findmnt", "-T", call.path})}};
    case FailedSystemCall::NoSpace:
        return {{"then free some room there", user_command(facts, {"df", "-h"}, {parent_of(call.path)})}};
    case FailedSystemCall::UnknownRequest:
    case FailedSystemCall::NoDevice:
        return {{format("{} may be another device, or its kernel module another version. Compare its major number with "
                        "/proc/devices.",
                        call.path)}};
    case FailedSystemCall::ExitStatus:
        return {{format("Run {} by hand, to see why it fails.", call.path)}};
    default:
        return {};
    }
}

} // namespace

std::vector<Advice> remedy_for(const Location& wait) {
    if (wait.lock_holder != 0)
        return {{format("Wait for process {}, or end it.", wait.lock_holder)}};
    if (!wait.helper.empty())
        return {{format("Run {} by hand, to see what it waits for. If it is only slow, allow more time with --timeout.",
                        wait.helper)}};
    return {};
}

std::vector<Advice> remedy_for(const Facts& facts, const Suspect& suspect) {
    if (suspect.call) {
        const auto resource = resource_of(*suspect.call);
        return resource && limit_on(*resource, facts.process.limits) ? limit_advice(facts, *resource)
                                                                     : remedy_for_call(facts, *suspect.call);
    }
    if (suspect.load->missing.empty())
        return {{format("Replace {} with the version that belongs to this driver.", suspect.load->path)}};
    const MissingDependency& missing = suspect.load->missing.front();
    if (!missing.shadowed.empty())
        return {library_path_advice(facts, parent_of(missing.found))};
    if (missing.lack.of == Lack::Permission)
        return opening_advice(facts, missing.found);
    if (missing.lack.of == Lack::File || missing.lack.of == Lack::Content)
        return restore_advice(facts, suspect.file(), missing.lack.of == Lack::Content);
    return {{format("Install a build of {} that has {}.", missing.chain.back(), describe(missing.lack))}};
}

} // namespace icd
