#include "diagnose/diagnose.h"

#include "advice/variables.h"
#include "base/ranges.h"
#include "diagnose/rules.h"
#include "entries/rules.h"
#include "trace/rules/rules.h"

#include <utility>

namespace icd {
namespace {

/// Of two findings that say the same of the same subject, the worse stays.
void merge_into(Findings& findings, Finding finding) {
    Finding* same = first_where(findings, [&](const Finding& other) { return is_repeat(other, finding); });
    erase_where(finding.details, [](const Detail& detail) { return detail.text.empty(); });
    if (!same)
        findings.push_back(std::move(finding));
    else if (is_worse(finding.severity, same->severity))
        *same = std::move(finding);
}

} // namespace

Diagnosis diagnose(const Facts& facts) {
    Diagnosis diagnosis;
    DriverSet explained;
    const auto take = [&](const Verdict& verdict) {
        for (const Finding& finding : verdict.findings)
            merge_into(diagnosis.findings, finding);
        append(diagnosis.repairs, verdict.repairs);
        explained.insert(verdict.explained.begin(), verdict.explained.end());
    };
    take(judge_program_loader(facts));
    if (facts.program && facts.program->run && !facts.program->uses_opencl)
        return diagnosis; // The machine's faults are not what kept it from asking.
    const EntryVerdict entries = judge_entries(facts);
    take(entries);
    take(judge_registrations(facts, entries));
    take(judge_bridges(facts, std::exchange(diagnosis.repairs, {})));
    take(judge_adapter_states(facts));
    take(judge_returned_drivers(facts));
    take(judge_loader_variables(facts));
    const Verdict releases = judge_releases(facts);
    take(releases);
    take(judge_driver_settings(facts, releases.explained));
    take(judge_recordings(facts, explained));
    take(judge_driver_health(facts, explained));
    take(judge_gpus(facts, explained));
    take(judge_loaders(facts, entries));
    take(judge_ignored_layers(facts));
    take(judge_sycl_selector(facts));
    take(judge_idle_drivers(facts, explained));
    take(judge_omissions(facts, entries));
    take(judge_device_policy(facts));
    take(judge_no_device(facts, diagnosis.findings));
    take(judge_confinement(facts, diagnosis.findings));
    keep_what_the_program_met(facts, diagnosis.findings);
    take(judge_program_run(facts, diagnosis.findings));
    for (Finding& finding : diagnosis.findings) {
        direct_remedy_to_service(facts, finding);
        advise_making_variables_persistent(facts, finding.remedy);
    }
    std::stable_sort(diagnosis.findings.begin(), diagnosis.findings.end(),
                     [](const Finding& a, const Finding& b) { return is_worse(a.severity, b.severity); });
    return diagnosis;
}

} // namespace icd
