#include "diagnose/diagnose.h"

#include "advice/variables.h"
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/loss.h"
#include "diagnose/rules.h"
#include "entries/rules.h"
#include "trace/rules/rules.h"

#include <utility>

namespace icd {

Diagnosis diagnose(const Facts& facts) {
    Diagnosis diagnosis;
    const auto take = [&](const Verdict& verdict) {
        for (const Finding& finding : verdict.findings)
            merge_into(diagnosis.findings, finding);
        append(diagnosis.repairs, verdict.repairs);
    };
    take(judge_program_loader(facts));

    const EntryVerdict entries = judge_entries(facts);
    take(entries);
    take(judge_registrations(facts, entries));
    take(judge_bridges(facts, std::exchange(diagnosis.repairs, {})));
    take(judge_returned_drivers(facts));
    take(judge_loader_variables(facts));
    take({explain_losses(facts, losses_in(facts)), {}});
    take(judge_drivers(facts));
    take(judge_gpus(facts));
    take(judge_loaders(facts, entries));
    take(judge_layers(facts));
    take(judge_sycl_selector(facts));
    take(judge_omissions(facts, entries));

    take(judge_confinement(facts));
    judge_on_windows(facts, diagnosis.findings);
    take(judge_no_device(facts, diagnosis.findings));
    note_drivers_not_offered(facts, diagnosis.findings);
    keep_what_the_program_met(facts, diagnosis.findings);
    take(judge_program_run(facts, diagnosis.findings));
    weigh_by_outcome(facts, diagnosis.findings);
    std::stable_sort(diagnosis.findings.begin(), diagnosis.findings.end(),
                     [](const Finding& a, const Finding& b) { return is_worse(a.severity, b.severity); });
    for (Finding& finding : diagnosis.findings)
        foresee_steps(facts, finding);
    gather_unit_settings(facts, diagnosis.findings);
    for (Finding& finding : diagnosis.findings)
        advise_making_variables_persistent(facts, finding.remedy);

    return diagnosis;
}

} // namespace icd
