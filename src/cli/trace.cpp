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

Snapshot traced_snapshot(const Invocation& invocation, bool takes_standard_output) {
    if (!invocation.program || invocation.program->empty() || !invocation.operands.empty())
        throw UsageError(
            format("name the program, as in: icd-doctor {} -- ./program --its-option", invocation.command->name));
    // A launcher may leave the program running behind it.
    const os::Attachment attachment{takes_standard_output, invocation.time_for_program(), true};
    Facts facts = trace_program(invocation.request(), *invocation.program, attachment);
    // A program that has just computed needs no kernel of ours, and one that never asked has no use for it.
    facts.request.quick =
        !facts.program || !facts.program->uses_opencl || (facts.program->run && facts.program->run->went_well());
    probe_everything(facts);
    add_all_properties(facts);
    compare_with_ordinary_program(facts);
    diagnose_with_offers(facts);
    return snapshot_for(invocation, std::move(facts));
}

int run_trace(const Invocation& invocation) {
    const SaveOption save_option(invocation);
    const Snapshot snapshot =
        traced_snapshot(invocation, invocation.has("--json") || save_option.takes_standard_output());
    save_option.save(snapshot);
    const Examination examination{snapshot.facts, diagnose(snapshot.facts)};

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
