// Carries out `trace`: runs the user's program, and diagnoses what it met.

#include "base/errors.h"
#include "cli/commands.h"
#include "cli/save_option.h"
#include "cli/snapshots.h"
#include "diagnose/diagnose.h"
#include "os/terminal.h"
#include "probe/probe_everything.h"
#include "report/json.h"
#include "report/trace_text.h"
#include "trace/tracing.h"

namespace icd {

int run_trace(const Invocation& invocation) {
    if (!invocation.program || invocation.program->empty() || !invocation.operands.empty())
        throw UsageError("name the program after --, as in: icd-doctor trace -- ./program --its-option");
    const SaveOption save_option(invocation);
    os::Attachment attachment{invocation.has("--json") || save_option.takes_standard_output()};
    if (invocation.has("--for"))
        attachment.seconds = invocation.number("--for", 0.1, 1e6, 0);
    Facts facts = trace_program(invocation.request(), *invocation.program, attachment);
    // A program that has just computed needs no kernel of ours, and one that never asked has no use for it.
    facts.request.quick =
        !facts.program || !facts.program->uses_opencl || (facts.program->run && facts.program->run->went_well());
    probe_everything(facts);
    add_all_properties(facts);
    compare_with_ordinary_program(facts);
    const Diagnosis diagnosis = diagnose_with_offers(facts);

    const Snapshot snapshot = snapshot_of(std::move(facts));
    save_option.save(snapshot);
    const Examination examination{snapshot.facts, diagnosis};
    Page page(invocation.style(os::Stream::Error));
    show_trace(page, examination);
    if (invocation.has("--json"))
        print(trace_json(examination));
    else
        os::write(os::Stream::Error, page.text());
    const ProgramRun run = examination.facts.program.value_or(Program()).run.value_or(ProgramRun());
    // A shell ends its loop only if the signal ended its child too.
    if (run.was_interrupted)
        throw Interrupted();
    return run.command_failed() ? status_faults : status_for(examination.diagnosis.findings);
}

} // namespace icd
