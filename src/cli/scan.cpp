#include "cli/commands.h"
#include "cli/fix.h"
#include "cli/health_check.h"
#include "cli/snapshots.h"
#include "diagnose/requirements.h"
#include "report/findings_text.h"
#include "report/json.h"
#include "report/scan_text.h"

namespace icd {

int run_scan(const Invocation& invocation) {
    const HealthCheck check(invocation);
    const auto requirement = invocation.requirement();
    Examination examination = obtain_examination(invocation);
    Findings& findings = examination.diagnosis.findings;
    const Listing devices = offered_devices(examination.facts);
    if (requirement && !is_met(*requirement, devices))
        findings.insert(findings.begin(), describe_unmet(examination.facts, *requirement, devices, findings));
    check.ignore_as_asked(findings, examination.facts.host.offline || is_met(Requirement(), devices));
    Page page(invocation.style());
    show_inventory(page, examination.facts, findings);
    show_findings(page, findings);
    point_to_fix_all(page, examination);
    show_verdict(page, examination.facts, findings);
    return check.conclude(examination.facts, nullptr, findings, verdict_on(examination.facts, findings),
                          invocation.has("--json") ? scan_json(examination) : page.text());
}

} // namespace icd
