#include "cli/other_process.h"

#include "base/errors.h"
#include "discover/host.h"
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
        throw Failure(format("icd-doctor cannot start its probes in that setting ({}). They need /proc, and a glibc as "
                             "new as the one that it was built with",
                             trim(end.output.empty() ? end.reason : end.output).substr(0, 200)));
}

} // namespace

bool examines_another(const Invocation& invocation) {
    return invocation.has("--user") || invocation.has("--pid");
}

Snapshot take_as_asked(const Invocation& invocation, const std::function<Snapshot()>& take) {
    if (!examines_another(invocation))
        return take();
    if (invocation.has("--root") || (invocation.has("--user") && invocation.has("--pid")))
        throw UsageError("give only one of --user, --pid and --root");
    const auto id = parse_number(invocation.value("--pid"));
    if (invocation.has("--pid") && !id)
        throw UsageError(format("--pid takes a process's number, not '{}'", invocation.value("--pid")));
    const os::Work work = [&] {
        require_that_we_run_here(invocation.timeout());
        return encode_snapshot(take());
    };
    Snapshot snapshot =
        decode_snapshot(id ? os::run_as_process(*id, work) : os::run_as_user(invocation.value("--user"), work));
    // The commands in our advice are typed here.
    const Host own = describe_host(Disk(""));
    snapshot.facts.host.program = own.program;
    snapshot.facts.host.program_for_sudo = own.program_for_sudo;
    snapshot.facts.service = id ? std::optional(describe_service(*id, invocation.timeout())) : std::nullopt;
    return snapshot;
}

} // namespace icd
