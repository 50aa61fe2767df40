#include "base/errors.h"
#include "base/ranges.h"
#include "cli/commands.h"
#include "discover/discover.h"
#include "os/files.h"
#include "os/registry.h"
#include "os/system.h"
#include "repair/actions.h"
#include "repair/apply_repairs.h"
#include "repair/edits.h"
#include "repair/journal.h"
#include "report/edits_text.h"
#include "report/json.h"

namespace icd {
namespace {

/// Found out before the first change, so that a refusal leaves everything as it was.
void require_permission(const std::vector<Edit>& edits) {
    for (const Edit& edit : edits) {
        const bool exists = edit.in_registry() ? os::read_key(edit.place).has_value() : os::status(edit.place).exists();
        if (exists && !edit.in_registry() && os::volume_of(edit.place).read_only)
            throw Failure(format("{} is on a read-only file system, so nothing was undone", edit.place));
        if (exists && !(edit.in_registry() ? os::can_write_key(edit.place) : os::can_write(edit.place)))
            throw PermissionDenied(format("no permission to change {}, so nothing was undone", edit.place));
    }
}

/// The records are the latest first, and only that one can be unfinished.
std::vector<Edit> what_reverses(const std::vector<Record>& records, const Journal& journal) {
    std::vector<Edit> made;
    for (auto record = records.rbegin(); record != records.rend(); ++record)
        append(made, record->edits);
    try {
        if (records.empty() || records.front().finished)
            return reversal_of(made);

    } catch (const Failure& refusal) {
        throw Failure(
            format("{}\nPut it back as the fix left it. Or, to keep that fix and reach earlier ones, move away\n  {}",
                   refusal.what(), journal.files().back()));
    }
    std::vector<Edit> edits = mapped(made, [](const Edit& edit) { return edit.reversed(); });
    std::reverse(edits.begin(), edits.end());
    erase_where(edits, [](const Edit& edit) { return !is_ready_for(edit); });
    return edits;
}

} // namespace

int run_undo(const Invocation& invocation) {
    const Request request = invocation.request();
    const bool writes = invocation.has("--write");
    if (writes && invocation.has("--json")) // Its options are used only afterwards, too late to refuse them.
        discover(request);
    Journal journal(request.state_dir, cygwin_installations(request));
    if (writes && journal.size() > 0)
        journal.lock(patience_for(request), tell_user_of_wait);
    const std::vector<Record> records = journal.last_run();
    const Record* record = records.empty() ? nullptr : &records.front();
    const std::vector<Edit> edits = what_reverses(records, journal);
    ChangeReport report{edits, writes, {}, {}};
    if (writes && record) {
        require_permission(edits);
        for (size_t i = 0; i < records.size(); ++i)
            journal.roll_back();
        note_change(format("The fix of {} was reversed.", record->time));
    }

    Page page(invocation.style());
    show_edits(page, edits);
    for (const Record& each : records)
        if (each.action) {
            report.steps.emplace_back(describe_reversal(*each.action), writes ? "reversed" : "planned");
            const Strings lines = split(report.steps.back().first, '\n');
            page.paragraph({page.mark(Mark::Idle)}, lines.front());
            if (lines.size() > 1)
                page.line({"  ", {lines.back(), Ink::Command}});
        }

    if (!record)
        page.paragraph(
            {},
            format("Nothing to undo: {} records no fix.{}", journal.directory(),
                   os::elevated() || invocation.has("--state-dir") ? "" : " To undo one made with sudo, use sudo."));
    else if (writes)
        page.paragraph({}, format("Reversed the fix of {}. {} on record.", record->time,
                                  journal.size() == 0 ? "No earlier one is"
                                                      : counted(journal.size(), "earlier one is", "earlier ones are")));
    else
        page.paragraph(
            {}, format("This would reverse the fix of {}. Nothing was changed: add --write to do it.", record->time));
    print(invocation.has("--json") ? changes_json("undo", examine(request), report) : page.text());
    return status_well;
}

} // namespace icd
