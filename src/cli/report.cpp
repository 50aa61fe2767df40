#include "base/errors.h"
#include "cli/commands.h"
#include "cli/people.h"
#include "cli/save_option.h"
#include "cli/snapshots.h"
#include "diagnose/diagnose.h"
#include "report/json.h"
#include "report/markdown.h"
#include "report/redaction.h"

namespace icd {

int run_report(const Invocation& invocation) {
    const SaveOption save_option(invocation);
    // The facts are redacted, and not the text, so that no name can be mistaken for one of our own words.
    for (const std::string& option :
         words(invocation.program ? "--from --root --app --user --pid --unit --quick" : "--for"))
        if (invocation.has(option))
            throw UsageError(
                format("{} {} a command to trace", option, invocation.program ? "does not go with" : "needs"));
    const Snapshot whole = invocation.program ? traced_snapshot(invocation, true) : obtain_snapshot(invocation);
    const Snapshot snapshot = redacted(invocation.has("--from") ? whole : with_people_noted(whole));
    save_option.save(snapshot);
    const Examination examination{snapshot.facts, diagnose(snapshot.facts)};
    const std::string markdown = as_markdown(examination);
    print(invocation.has("--json") ? report_json(markdown, examination.diagnosis.findings) : markdown);
    return status_well;
}

} // namespace icd
