#include "causes/evidence_advice.h"

#include "advice/commands.h"
#include "advice/confinement.h"
#include "advice/nodes.h"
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

std::vector<Advice> remedy_for_call(const Facts& facts, const Recording& recording, const FailedSystemCall& call) {
    const DeviceNode* tried =
        first_where(recording.tried_nodes, [&](const DeviceNode& node) { return node.path == call.path; });
    const DeviceNode unexamined{call.path, call.error != FailedSystemCall::Missing, 0, 0, "", DeviceNode::Blocked};
    const Confinement& confinement = facts.hardware.confinement;
    if (is_about_a_node(call) &&
        (call.error == FailedSystemCall::Missing || call.error == FailedSystemCall::Forbidden ||
         (tried && call.error == FailedSystemCall::Denied)))
        return node_advice(facts, {tried ? tried : &unexamined});

    switch (call.error) {
    case FailedSystemCall::Missing:
        if (call.purpose == FailedSystemCall::NewFile)
            return {{"makes the folder that it wants to write in",
                     user_command(facts, {"mkdir", "-p"}, {parent_of(call.path)})}};
        if (is_within(call.path, "/run") || is_within(call.path, "/var/run"))
            return {{format("Start the service that makes {}.", call.path)}};
        return restore_advice(facts, call.purpose == FailedSystemCall::Library ? file_name(call.path) : call.path,
                              false);
    case FailedSystemCall::Empty:
    case FailedSystemCall::NotExecutable:
        return restore_advice(facts, call.path, true);
    case FailedSystemCall::Denied: {
        std::vector<Advice> advice{{format("shows which part is closed to {}; open it with chmod, or join its group",
                                           facts.process.person().name),
                                    user_command(facts, {"namei", "-l"}, {call.path})}};
        if (!confinement.label.empty()) {
            advice.push_back({format("If all of it is open, {} refuses it.",
                                     label_phrase(confinement.label, confinement.is_apparmor))});
            append(advice, label_advice(facts, confinement.label, confinement.is_apparmor, call.path));
        }
        return advice;
    }
    case FailedSystemCall::Forbidden:
    case FailedSystemCall::KilledByFilter: {
        const std::string otherwise = format("A sandbox or a security policy forbids {}. Allow it there.", call.call);
        const bool is_filtered =
            call.error == FailedSystemCall::KilledByFilter || (confinement.call_filters > 0 && call.path.empty());
        return {is_filtered ? loosening_advice(facts, "SystemCallFilter=" + unit_word(call.call),
                                               &Sandbox::without_filter, otherwise)
                            : Advice{otherwise}};
    }
    case FailedSystemCall::NoWritableCode:
        return {loosening_advice(facts, "MemoryDenyWriteExecute=no", nullptr,
                                 "Allow the program to run code that it has written: systemd calls that "
                                 "MemoryDenyWriteExecute, and SELinux execmem.")};

    case FailedSystemCall::ReadOnly:
        if (const Service* unit = unit_of(facts); unit && has(unit->hardening, "ProtectSystem"))
            return {unit_advice({"ReadWritePaths=" + unit_word(parent_of(call.path))})};
        return {{format("{} is on a read-only mount. Remount that, or mount a writable folder there.", call.path)}};
    case FailedSystemCall::MountedNoExec:
    case FailedSystemCall::MountedNoDev:
        if (const Service* unit = unit_of(facts);
            unit && has(unit->hardening, "NoExecPaths") && call.error == FailedSystemCall::MountedNoExec)
            return {unit_advice({"ExecPaths=" + unit_word(parent_of(call.path))})};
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

std::vector<Advice> remedy_for(const Facts& facts, const Recording& recording, const Suspect& suspect) {
    if (suspect.call) {
        const auto resource = resource_of(*suspect.call);
        return resource && limit_on(*resource, facts.process.limits) ? limit_advice(facts, *resource)
                                                                     : remedy_for_call(facts, recording, *suspect.call);
    }
    if (suspect.load->missing.empty())
        return {{format("Replace {} with the version that belongs to this driver.", suspect.load->path)}};
    const MissingDependency& missing = suspect.load->missing.front();
    if (!missing.shadowed.empty())
        return {library_path_advice(facts, parent_of(missing.found))};
    if (const Confinement& own = facts.hardware.confinement;
        missing.lack.of == Lack::Permission && !own.label.empty() && facts.process.elevated)
        return label_advice(facts, own.label, own.is_apparmor, missing.found);
    if (missing.lack.of == Lack::Permission)
        return opening_advice(facts, missing.found);
    if (missing.lack.of == Lack::File || missing.lack.of == Lack::Content)
        return restore_advice(facts, suspect.file(), missing.lack.of == Lack::Content);
    return {{format("Install a build of {} that has {}.", missing.chain.back(), describe(missing.lack))}};
}

} // namespace icd
