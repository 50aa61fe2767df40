#include "cli/other_process.h"

#include "base/errors.h"
#include "base/ranges.h"
#include "discover/host.h"
#include "os/confinement.h"
#include "os/files.h"
#include "os/impersonation.h"
#include "os/process.h"
#include "os/system.h"
#include "probe/service.h"
#include "stored/snapshot_format.h"

namespace icd {
namespace {

/// Fails if icd-doctor cannot start in that setting, where every probe would die and each driver be blamed. It starts
/// with no variables, since no gate guards this run.
void require_that_we_run_here(double seconds) {
    const os::Termination end = os::run_captured({{os::executable_path(), "--version"}, {}, Environment()}, seconds);
    if (end.how != os::Termination::Exited || end.status != 0)
        throw Failure(format("icd-doctor cannot start its probes in that setting ({}). They need /proc, a glibc as "
                             "new as the one that it was built with, and limits that allow a few processes and files",
                             trim(end.output.empty() ? end.reason : end.output).substr(0, 200)));
}

/// Only the options that shape the examination. The rest are for us, who print it.
Strings arguments_in_unit(const Invocation& invocation, const DescribedService& described) {
    const bool measures = invocation.command->name == "verify";
    Strings arguments{in_unit_flag, "profile:" + described.label_to_take,
                      invocation.command->name == "fix" ? "scan" : std::string(invocation.command->name)};
    for (const std::string& name : words("--quick --strict --transfers --search-only"))
        if (invocation.has(name))
            arguments.push_back(name);
    for (const std::string& name : words("--timeout --size --repeat --require --unit"))
        for (const std::string& value : invocation.values(name))
            append(arguments, {name, value});
    for (const std::string& name : words("--search --vendors-dir --hardware-from --driver --app"))
        for (const std::string& value : invocation.values(name))
            append(arguments, {name, os::status(value).exists() ? os::absolute_path(value) : value});
    append(arguments, measures ? invocation.operands : Strings());
    return mapped(arguments,
                  [](const std::string& word) { return replace_all(word, "$", "$$"); }); // systemd expands variables.
}

std::string take_in_unit(const Invocation& invocation, const DescribedService& described) {
    Strings command{os::find_program("systemd-run", os::system_program_path),
                    described.service.is_users_unit ? "--user" : "--system",
                    "--pipe",
                    "--wait",
                    "--collect",
                    "--no-ask-password",
                    "--description=icd-doctor, with the settings of " + described.service.unit};
    if (command.front().empty())
        throw Failure("--unit needs systemd-run");
    for (const std::string& property : described.properties)
        command.push_back("--property=" + property);
    append(command, {"--", os::program_in_unit});
    append(command, arguments_in_unit(invocation, described));
    return os::run_in_unit(command);
}

} // namespace

bool examines_another(const Invocation& invocation) {
    return invocation.has("--user") || invocation.has("--pid") || invocation.has("--unit");
}

Snapshot take_as_asked(const Invocation& invocation, const std::function<Snapshot(const Invocation&)>& take) {
    if (!examines_another(invocation))
        return take(invocation);
    if (count_where(words("--user --pid --unit --root"),
                    [&](const std::string& option) { return invocation.has(option); }) > 1)
        throw UsageError("give only one of --user, --pid, --unit and --root");
    const auto id = parse_number(invocation.value("--pid"));
    if (invocation.has("--pid") && !id)
        throw UsageError(format("--pid takes a process's number, not '{}'", invocation.value("--pid")));
    Invocation inside = invocation;
    const os::Work work = [&] {
        require_that_we_run_here(invocation.timeout());
        return encode_snapshot(take(inside));
    };
    if (invocation.is_in_unit)
        os::answer_from_unit(work);

    std::optional<DescribedService> described;
    std::string answer;
    if (id) {
        const os::DevicePolicyCopy policy(*id);
        described = describe_process(*id, invocation.timeout());
        described->service.shares_device_policy = policy.is_faithful();
        inside.security_label = described->label_to_take;
        answer = os::run_as_process(
            *id, [&] { policy.join(); }, work);
    } else if (invocation.has("--unit")) {
        described = describe_unit(invocation.value("--unit"), invocation.timeout());
        answer = take_in_unit(invocation, *described);
    } else {
        answer = os::run_as_user(invocation.value("--user"), invocation.login_variables, work);
    }
    Snapshot snapshot = decode_snapshot(answer);
    // The commands in our advice are typed here.
    const Host own = describe_host(Disk(""));
    snapshot.facts.host.program = own.program;
    snapshot.facts.host.program_for_sudo = own.program_for_sudo;
    snapshot.facts.service.reset();
    if (described)
        add_service(described->service, snapshot.facts, snapshot.tests);
    return snapshot;
}

} // namespace icd
