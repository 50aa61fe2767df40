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
    : invocation_(invocation),
      metrics_(invocation, "--metrics", {"an icd-doctor metrics file", holds_only_our_metrics, 16 << 20, {}}) {
    invocation.requirement();
    if (invocation.has("--brief") && invocation.has("--json"))
        throw UsageError("give either --brief or --json");
    if (invocation.has("--metrics") && invocation.has("--from"))
        throw UsageError("--metrics does not go with --from: a collector would take the old facts for new ones");
    for (const std::string& code : ignored_codes(invocation))
        if (!any_of(catalogue(), [&](const CatalogueRow& row) { return row.name == code; }))
            throw UsageError(format("--ignore: there is no finding '{}'. icd-doctor explain lists them.", code));
}

void HealthCheck::ignore_as_asked(Findings& findings, bool has_a_device) const {
    const Strings ignored = ignored_codes(invocation_);
    const auto stands = [&](const Finding& f) {
        return f.severity == Severity::Error && !has(ignored, name_of(f.code));
    };
    // The rules leave this finding out where another error gives the cause.
    if (!has_a_device && count_of(findings, Severity::Error) > 0 && !any_of(findings, stands) &&
        !any_of(findings, [](const Finding& f) { return f.code == Code::NoUsableDevice; }))
        findings.insert(findings.begin(), {Code::NoUsableDevice,
                                           Severity::Error,
                                           {},
                                           "no device works, and the findings that say why are ignored",
                                           {},
                                           {{"Run it again without --ignore."}}});
    for (Finding& finding : findings)
        if (finding.severity != Severity::Note && has(ignored, name_of(finding.code))) {
            finding.severity = Severity::Note;
            finding.is_ignored = true;
        }
    std::stable_partition(findings.begin(), findings.end(), [](const Finding& finding) { return !finding.is_ignored; });
}

int HealthCheck::conclude(const Facts& facts, const std::vector<DeviceTest>* measured, const Findings& findings,
                          const std::string& verdict, const std::string& output) const {
    const int status = status_for(findings, invocation_.has("--strict"));
    const bool is_brief = invocation_.has("--brief");
    print(is_brief ? "" : output);
    metrics_.write(as_metrics(facts, measured, findings, status == status_well));
    print(is_brief ? brief_line(verdict, findings, status == status_well) : ""); // Last, so that OK means status 0.
    return status;
}

} // namespace icd
