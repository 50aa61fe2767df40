#include "probe/job.h"

#include "base/errors.h"
#include "base/log.h"
#include "base/ranges.h"
#include "base/stopwatch.h"
#include "os/process.h"
#include "os/system.h"
#include "probe/message_reader.h"
#include "wording/probe_phrases.h"

namespace icd {

Probe run_job(const Job& job, const StepListener& on_step) {
    os::Command command{{os::executable_path(), std::string(child_flag)}, job.environment, job.process_variables};
    append(command.arguments, encode_task(job));
    if (withholds_variables()) {
        Environment withheld;
        for (const auto& [name, value] : os::without_dead_folders(command).variables())
            withheld[std::string(withheld_prefix) + name] = value;
        command = {command.arguments, {}, withheld};
    }
    const Stopwatch watch;
    MessageReader reader;
    const os::Termination end = os::run_captured(command, job.timeout, [&](std::string_view bytes) {
        const bool began_step = reader.feed(bytes);
        if (began_step && on_step)
            on_step(reader.probe());
        return began_step;
    });
    if (end.how == os::Termination::NotStarted)
        throw Failure(format("cannot start {} to probe a driver: {}", command.arguments.front(), end.reason));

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

} // namespace icd
