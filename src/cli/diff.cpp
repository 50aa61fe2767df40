#include "base/errors.h"
#include "base/ranges.h"
#include "cli/commands.h"
#include "cli/people.h"
#include "cli/snapshots.h"
#include "diagnose/diagnose.h"
#include "report/diff_text.h"
#include "report/json.h"
#include "report/private_paths.h"
#include "report/redaction.h"
#include "stored/snapshot_format.h"

namespace icd {

int run_diff(const Invocation& invocation) {
    const Strings& files = invocation.operands;
    if (files.empty())
        throw UsageError("name the older snapshot. scan --save FILE makes one.");
    if (files == Strings{"-", "-"})
        throw UsageError("standard input can hold only one of the two snapshots.");
    const bool is_live = files.size() == 1;
    if (!is_live)
        refuse_examining_options(invocation, "two snapshots");
    Snapshot before = load_snapshot(files.front());
    // The older one's options are a stranger's, and decide nothing that is run here.
    Snapshot after = is_live ? snapshot_of(examine(invocation.request()).facts) : load_snapshot(files.back());
    if (before.redacted || after.redacted) {
        // Both, since an earlier release may have redacted less.
        before = with_strings_changed(redacted(before), without_placeholder_numbers);
        after = with_strings_changed(redacted(is_live ? with_people_noted(after) : after), without_placeholder_numbers);
    }

    const Comparison comparison = compare(before, after);
    Findings findings = comparison.losses;
    append(findings, comparison.new_findings);
    Page page(invocation.style());
    show_comparison(page, comparison, before.time);
    print(invocation.has("--json") ? diff_json(comparison, before.time, findings) : page.text());
    return status_for(findings);
}

} // namespace icd
