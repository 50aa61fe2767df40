#include "probe/job.h"

#include "base/errors.h"
#include "base/log.h"
#include "base/paths.h"
#include "base/progress.h"
#include "base/ranges.h"
#include "base/stopwatch.h"
#include "knowledge/vendors.h"
#include "os/confinement.h"
#include "os/process.h"
#include "os/scratch.h"
#include "os/system.h"
#include "probe/message_reader.h"
#include "wording/probe_phrases.h"

namespace icd {

namespace {

std::string title_of(const Job& job, const Probe& so_far) {
    const std::vector<Device> devices = job.kernels ? so_far.devices() : std::vector<Device>();
    if (job.kernels && job.kernels->device < devices.size() && !devices[job.kernels->device].name().empty())
        return devices[job.kernels->device].name().substr(0, 40);
    return job.loader.empty() ? listed(mapped(job.drivers, file_name)) : file_name(job.loader);
}

std::string hint_at_task_limit() {
    const uint64_t most = os::confinement_of("self").most_tasks.value_or(UINT64_MAX);
    return most > 64 ? ""
                     : format(". This control group allows {} (TasksMax, or --pids-limit); examine it from outside, "
                              "with --unit or --pid",
                              counted(most, "task"));
}

Probe run_in_child(const Job& job) {
    os::Command command{{os::executable_path(), std::string(child_flag)}, job.environment, job.process_variables};
    append(command.arguments, encode_task(job));
    if (withholds_variables()) {
        Environment withheld;
        for (const auto& [name, value] : os::without_dead_folders(command).variables())
            withheld[std::string(withheld_prefix) + name] = value;
        command = {command.arguments, {}, withheld};
    }
    const Stopwatch watch;
    const Activity activity("Starting " + title_of(job, {}));
    MessageReader reader;
    const os::Termination end = os::run_captured(command, job.timeout, [&](std::string_view bytes) {
        const bool began_step = reader.feed(bytes);
        if (began_step)
            activity.update(format("{}: {}", title_of(job, reader.probe()), describe(reader.probe().step)));
        return began_step;
    });
    if (end.how == os::Termination::NotStarted)
        throw Failure(format("cannot start {} to probe a driver: {}{}", command.arguments.front(), end.reason,
                             hint_at_task_limit()));

    Probe probe = reader.probe();
    probe.output = end.output;
    probe.seconds = watch.seconds();
    if (probe.refusal) {
        probe.ending = Probe::NotRun;
    } else if (end.how == os::Termination::TimedOut) {
        probe.ending = Probe::TimedOut;
        probe.death.deadline = job.timeout;
    } else if (end.how == os::Termination::Crashed || end.status != 0 || probe.ending == Probe::NotRun) {
        probe.ending = Probe::Crashed;
        probe.death = {end.reason, end.status};
    }
    log_line(format("probed {} in {:.0f} ms: {}", job.loader.empty() ? join(job.drivers, " and ") : job.loader,
                    probe.seconds * 1e3,
                    probe.died()                      ? describe_death(probe)
                    : probe.ending == Probe::Finished ? counted(probe.device_count(), "device")
                                                      : why_unanswered(probe)));
    return probe;
}

} // namespace

Probe run_job(const Job& job) {
    if (!job.has_cold_caches)
        return run_in_child(job);
    Job cold = job;
    // Another user could not write in our directory, and must not be given one that root will clear.
    if (job.user && job.scratch_variables.empty())
        cold.scratch_variables = cache_variables();
    if (job.user || !os::has_room_for_scratch())
        return run_in_child(cold);
    const os::ScratchDirectory scratch;
    for (const std::string& name : cache_variables())
        cold.environment[name] = scratch.path();
    return run_in_child(cold);
}

} // namespace icd
