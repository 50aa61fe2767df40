#include "cli/save_option.h"

#include "base/errors.h"
#include "cli/commands.h"
#include "cli/people.h"
#include "discover/process.h"
#include "stored/snapshot_format.h"

namespace icd {

SaveOption::SaveOption(const Invocation& invocation)
    : path_(invocation.value("--save")), is_of_this_machine_(!invocation.has("--from")) {
    if (!invocation.has("--save"))
        return;
    try {
        destination_ = os::open_destination(
            path_, {"a snapshot", is_snapshot, 4 * largest_snapshot, describe_own_process("").caller});
    } catch (const UsageError& error) {
        throw UsageError(format("--save {}: {}.", path_, error.what()));
    } catch (const Failure& failure) {
        throw Failure(format("--save {}: {}.", path_, failure.what()));
    }
    if (takes_standard_output() && invocation.has("--json"))
        throw UsageError(format("--save {} does not go with --json: both need standard output.", path_));
    if (takes_standard_output())
        print_on_standard_error();
}

void SaveOption::save(const Snapshot& snapshot) const {
    if (!destination_)
        return;
    try {
        destination_->write(
            encode_snapshot(is_of_this_machine_ && !snapshot.redacted ? with_people_noted(snapshot) : snapshot),
            snapshot.redacted ? os::Audience::Anyone : os::Audience::Owner);
    } catch (const std::runtime_error& error) {
        throw Failure(format("the snapshot was not saved as {}: {}.", path_, error.what()));
    }
    note_change(format("The snapshot {} was saved.", path_));
}

} // namespace icd
