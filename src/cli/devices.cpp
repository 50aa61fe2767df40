#include "base/ranges.h"
#include "cli/commands.h"
#include "report/findings_text.h"
#include "report/json.h"

namespace icd {

int run_devices(const Invocation& invocation) {
    const Examination examination = examine(invocation.request(), true);
    const std::vector<ListedDevice> devices = list_devices(examination.facts);
    Findings errors = examination.diagnosis.findings;
    erase_where(errors, [](const Finding& finding) { return finding.severity != Severity::Error; });
    Page page(invocation.style());
    show_devices(page, devices);
    show_findings(page, errors);
    page.line(
        {{(devices.empty() ? "No device" : counted(devices.size(), "device")) + tally(errors) + ".", ink_of(errors)}});
    print(invocation.has("--json") ? devices_json(devices, errors) : page.text());
    return status_well;
}

} // namespace icd
