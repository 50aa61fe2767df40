#include "cli/snapshots.h"

#include "base/clock.h"
#include "base/errors.h"
#include "base/ranges.h"
#include "base/version.h"
#include "causes/loss.h"
#include "cli/commands.h"
#include "cli/other_process.h"
#include "cli/save_option.h"
#include "diagnose/diagnose.h"
#include "knowledge/sandboxes.h"
#include "os/files.h"
#include "os/streams.h"
#include "os/system.h"
#include "probe/packages.h"
#include "probe/probe_everything.h"
#include "query/entries.h"
#include "query/variables.h"
#include "stored/snapshot_format.h"

namespace icd {
namespace {

std::string bytes_of_snapshot_file(const std::string& path) {
    const std::string full = os::absolute_path(path);
    const auto file = os::open_file(full);
    if (const FileKind kind = os::status(full).kind; !file)
        throw UsageError(format("cannot use {}: {}.", path,
                                kind == FileKind::Absent ? "there is no such file"
                                : kind == FileKind::Regular || kind == FileKind::Denied
                                    ? "there is no permission to read it"
                                    : "it is not a file"));
    return file->read(0, std::min<uint64_t>(file->size(), largest_snapshot + 1));
}

} // namespace

Snapshot snapshot_for(const Invocation& invocation, Facts facts) {
    if (invocation.has("--save") || invocation.is_in_unit)
        add_all_properties(facts);
    for (const Driver& driver : facts.drivers)
        if (invocation.command->name == "report" && driver.native && registration_of(facts, driver))
            ask_for_owner(facts, driver.real_path);
    return snapshot_of(std::move(facts));
}

Snapshot snapshot_of(Facts facts, const std::vector<DeviceTest>& tests) {
    Strings names = relevant_variables();
    append(names, scheduler_variables());
    append(names, {"HOME", "SHELL"});
    for (const Losses& losses : {losses_in(facts), losses_in(facts, tests)}) // A trial has shown that these matter.
        for (const Loss& loss : losses)
            for (const Experiment& experiment : loss.experiments())
                append(names, keys_of(experiment.changes));
    Environment kept;
    for (const std::string& name : names)
        if (const auto value = facts.process.variable(name))
            kept[name] = *value;
    facts.process.environment = kept;
    facts.precautions.environment.clear();
    facts.request.disable.clear();
    facts.request.bridge = false;
    const Strings groups = mapped(facts.process.groups, os::group_name);
    return {std::string(version()), time_now(), false, std::move(facts), groups, tests};
}

Snapshot load_snapshot(const std::string& path) {
    const auto streamed = os::read_stream(path, largest_snapshot + 1);
    const std::string bytes = streamed ? *streamed : bytes_of_snapshot_file(path);
    try {
        Snapshot snapshot = decode_snapshot(bytes);
        snapshot.facts.host.program.clear();
        snapshot.facts.host.program_for_sudo.clear();
        return snapshot;
    } catch (const Failure& failure) {
        throw Failure(format("cannot use {}: {}.", path, failure.what()));
    }
}

void refuse_examining_options(const Invocation& invocation, std::string_view because_of) {
    for (const std::string& option :
         words("--write --quick --driver --user --pid --unit --app --root --search --search-only "
               "--vendors-dir --cygwin-root --hardware-from"))
        if (invocation.has(option))
            throw UsageError(
                format("{} does not go with {}: nothing on this machine is examined or changed.", option, because_of));
}

Snapshot obtain_snapshot(const Invocation& invocation, bool all_properties) {
    if (!invocation.has("--from"))
        return take_as_asked(invocation, [&](const Invocation& there) {
            return snapshot_for(there, examine(there.request(), all_properties).facts);
        });
    refuse_examining_options(invocation, "--from");
    Snapshot snapshot = load_snapshot(invocation.value("--from"));
    const Host& host = snapshot.facts.host;
    tell_user(
        format("This is {}, as it was at {}. The commands shown are for that machine.", host.name, snapshot.time));
    return snapshot;
}

Examination obtain_examination(const Invocation& invocation, bool all_properties) {
    const SaveOption save_option(invocation);
    if (!invocation.has("--from") && !examines_another(invocation)) {
        Examination examination = examine(invocation.request(), all_properties);
        if (invocation.has("--save"))
            save_option.save(snapshot_for(invocation, examination.facts));
        return examination;
    }
    Snapshot snapshot = obtain_snapshot(invocation, all_properties);
    save_option.save(snapshot);
    snapshot.facts.request.disable = invocation.values("--disable");
    snapshot.facts.request.bridge = invocation.has("--bridge");
    Diagnosis diagnosis = diagnose(snapshot.facts);
    return {std::move(snapshot.facts), std::move(diagnosis)};
}

} // namespace icd
