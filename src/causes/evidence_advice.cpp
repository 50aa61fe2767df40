#include "causes/evidence_advice.h"

#include "advice/commands.h"
#include "advice/system.h"
#include "advice/variables.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "causes/evidence_phrases.h"
#include "knowledge/distributions.h"
#include "knowledge/limits.h"
#include "knowledge/sandboxes.h"
#include "query/variables.h"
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

std::vector<Advice> limit_advice(const Facts& facts, Resource resource) {
    const ResourceNames names = names_of(resource);
    if (facts.program && facts.program->run && has(facts.program->run->own_limits, resource))
        return {{format("The program or its launcher lowers this limit, so raise it there: look for {} or prlimit.",
                        names.ulimit)}};
    const std::optional<uint64_t> hard = limit_on(resource, facts.process.hard_limits);
    const std::string places = format("a shell's profile, \"{}\" in /etc/security/limits.conf, or a service's {}",
                                      names.limits_item, names.systemd_setting);
    const std::string at_its_root = is_scheduled(facts.process) ? "the scheduler sets the limit: ask it for more"
                                                                : "raise it where it is set: " + places;
    const bool is_at_hard = hard && hard == limit_on(resource, facts.process.limits);
    if (is_at_hard && (!facts.process.elevated || facts.process.caller))
        return {{format("That is the hard limit too, which this shell cannot undo, so {}.", at_its_root)}};
    ShellCommand raise = user_command(facts, words(names.ulimit));
    ProgramCall& call = raise.calls.front();
    if (hard && !is_at_hard) // Shells differ in the unit of -f, so they are asked for the number.
        call.last_word_from = words(format("{} -H", names.ulimit));
    else
        call.words.emplace_back(resource == Resource::OpenFiles ? "65536" : "unlimited");
    return {{"in the shell that starts the program", raise},
            {format("If that is refused or not enough, {}.", at_its_root)}};
}

std::vector<Advice> opening_advice(const Facts& facts, const std::string& file) {
    return {{"", root_command(facts, {"chmod", "a+r"}, {file})},
            {"shows whether a folder above it is closed too", user_command(facts, {"namei", "-l"}, {file})}};
}

std::vector<Advice> remedy_for(const Location& wait) {
    if (wait.lock_holder != 0)
        return {{format("Wait for process {}, or end it.", wait.lock_holder)}};
    if (!wait.helper.empty())
        return {{format("Run {} by hand, to see what it waits for. If it is only slow, allow more time with --timeout.",
                        wait.helper)}};
    return {};
}

std::vector<Advice> restore_advice(const Facts& facts, const std::string& file, bool exists) {
    const Distribution* distribution = find_distribution(facts.host.distribution);
    if (const auto owner = facts.owners.find(file);
        distribution && !distribution->manager.reinstaller.empty() && owner != facts.owners.end()) {
        const bool installed = !owner->second.version.empty();
        return {{format("{} {}", installed ? "restores" : "brings", file),
                 root_command(facts, words(installed ? distribution->manager.reinstaller : distribution->installer),
                              {owner->second.package})}};
    }
    const Sandbox* sandbox = find_sandbox(facts.hardware.sandbox);
    if (sandbox && !sandbox->update.empty())
        return {{format("{} belongs to {}'s runtime; if an update does not bring it, report that to its maintainers",
                        file, sandbox->name),
                 user_command(facts, words(sandbox->update))}};
    if (sandbox && exists)
        return {{format("Restore {}. If the host should supply it, remove the placeholder from the image, and let {} "
                        "pass the real file in.",
                        file, sandbox->name)}};
    return {{exists ? format("Reinstall the package that holds {}.", file)
                    : format("Install the package that holds {}.", file)}};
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
