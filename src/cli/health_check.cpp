#include "cli/health_check.h"

#include "base/errors.h"
#include "base/ranges.h"
#include "cli/commands.h"
#include "knowledge/catalogue.h"
#include "report/monitoring.h"

namespace icd {
namespace {

Strings ignored_codes(const Invocation& invocation) {
    return words(lower(join(invocation.values("--ignore"), ",")), ", ");
}

} // namespace

HealthCheck::HealthCheck(const Invocation& invocation)
    : invocation_(invocation), metrics_(invocation, "--metrics",
                                        {"a file of our metrics",
                                         [](std::string_view bytes) { return starts_with(bytes, start_of_metrics); },
                                         16 << 20,
                                         {}}) {
    invocation.requirement();
    if (invocation.has("--brief") && invocation.has("--json"))
        throw UsageError("give either --brief or --json");
    for (const std::string& code : ignored_codes(invocation))
        if (!any_of(catalogue(), [&](const CatalogueRow& row) { return row.name == code; }))
            throw UsageError(format("--ignore: there is no finding '{}'. icd-doctor explain lists them.", code));
}

void HealthCheck::ignore_as_asked(Findings& findings) const {
    for (Finding& finding : findings)
        if (finding.severity != Severity::Note && has(ignored_codes(invocation_), name_of(finding.code))) {
            finding.severity = Severity::Note;
            finding.is_ignored = true;
        }
    std::stable_partition(findings.begin(), findings.end(), [](const Finding& finding) { return !finding.is_ignored; });
}

int HealthCheck::conclude(const Facts& facts, const std::vector<DeviceTest>& measured, const Findings& findings,
                          const std::string& verdict, const std::string& output) const {
    const int status = status_for(findings, invocation_.has("--strict"));
    print(invocation_.has("--brief") ? brief_line(verdict, findings, status == status_well) : output);
    metrics_.write(as_metrics(facts, measured, findings, status == status_well));
    return status;
}

} // namespace icd
