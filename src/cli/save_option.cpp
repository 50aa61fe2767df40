#include "cli/save_option.h"

#include "cli/people.h"
#include "stored/snapshot_format.h"

namespace icd {

SaveOption::SaveOption(const Invocation& invocation)
    : file_(invocation, "--save", {"a snapshot", is_snapshot, 4 * largest_snapshot, {}}),
      is_of_this_machine_(!invocation.has("--from")) {}

void SaveOption::save(const Snapshot& snapshot) const {
    if (file_.is_wanted())
        file_.write(encode_snapshot(is_of_this_machine_ && !snapshot.redacted ? with_people_noted(snapshot) : snapshot),
                    snapshot.redacted ? os::Audience::Anyone : os::Audience::Owner);
}

} // namespace icd
