#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "cli/commands.h"
#include "cli/other_process.h"
#include "cli/save_option.h"
#include "cli/snapshots.h"

#include "cli/health_check.h"
#include "diagnose/diagnose.h"
#include "diagnose/requirements.h"
#include "knowledge/vendors.h"
#include "probe/device_tests.h"
#include "probe/gpu_memory.h"
#include "probe/packages.h"
#include "probe/probe_everything.h"
#include "query/loaders.h"
#include "query/names.h"
#include "report/findings_text.h"
#include "report/json.h"
#include "report/verify_text.h"

#include <CL/cl.h>
#include <cmath>

namespace icd {
namespace {

uint64_t size_from(const std::string& text) {
    const uint64_t bytes = parse_size(text).value_or(0);
    if (bytes < 256 << 10 || bytes > uint64_t{32} << 30)
        throw UsageError(format("--size takes a size from 256K to 32G, such as 512M, not '{}'", text));
    return bytes;
}

KernelTask task_from(const Invocation& invocation) {
    KernelTask task;
    task.buffer_bytes = invocation.has("--size") ? size_from(invocation.value("--size")) : 0;
    task.repeats = static_cast<uint64_t>(invocation.number("--repeat", 1, 1000, 0));
    task.transfers = invocation.has("--transfers");
    task.device_type = invocation.requirement().value_or(Requirement()).device_type();
    return task;
}

/// A node that has lost its driver has no device. It has not been given a wrong name.
Strings absent_vendors(const Invocation& invocation, const Facts& facts) {
    Strings ids = invocation.operands;
    erase_where(ids,
                [&](const std::string& id) { return !find_vendor(id) || !resolve_name(facts, id).drivers.empty(); });
    return ids;
}

Verification measure(const Invocation& invocation, Facts& facts, const KernelTask& task) {
    Strings names = names_of_operands(invocation);
    erase_where(names,
                [absent = absent_vendors(invocation, facts)](const std::string& name) { return has(absent, name); });
    if (!invocation.operands.empty())
        return verify_drivers(facts, drivers_named(facts, names), task);
    const Loader* loader = default_loader(facts);
    return loader ? verify_loader(facts, *loader, task) : Verification();
}

Findings judge(const Invocation& invocation, const Facts& facts, const Verification& verification,
               double min_bandwidth) {
    const Strings absent = absent_vendors(invocation, facts);
    const Findings of_scan = facts.probed ? diagnose(facts).findings : Findings();
    Findings findings =
        mapped(absent, [&](const std::string& id) { return describe_absent_driver(facts, id, of_scan); });
    const auto requirement = invocation.requirement();
    const uint64_t type = requirement ? requirement->device_type() : 0;
    const bool has_none_of_that_type = type != 0 && verification.tests.empty();
    if ((absent.empty() || absent.size() < invocation.operands.size()) && !has_none_of_that_type)
        append(findings, judge_verification(facts, verification, min_bandwidth,
                                            invocation.operands.empty() && (type == 0 || type == CL_DEVICE_TYPE_GPU)));
    if (const Listing passed = devices_that_passed(facts, verification); requirement && !is_met(*requirement, passed)) {
        Findings causes = findings;
        append(causes, of_scan);
        findings.push_back(describe_unmet(facts, *requirement, passed, causes));
    }
    // Our kernels have a scratch cache and no control group, so they pass where a service would fail.
    const auto counts = [&](const Finding& f) {
        return (invocation.has("--strict") && f.severity != Severity::Note) ||
               (examines_another(invocation) &&
                (f.code == Code::NotExamined ||
                 (f.severity == Severity::Error &&
                  has(std::vector{Code::CacheUnusable, Code::LimitTooLow, Code::DevicePermission}, f.code))));
    };
    for (const Finding& finding : of_scan)
        if (counts(finding) && !any_of(findings, [&](const Finding& f) { return is_repeat(f, finding); }))
            findings.push_back(finding);
    gather_unit_settings(facts, findings);
    return findings;
}

Snapshot take_measurements(const Invocation& invocation, const KernelTask& task) {
    Facts facts = discover_with_operands(invocation);
    const Verification verification = with_memory_limits(facts, [&] { return measure(invocation, facts, task); });
    const bool needs_all = invocation.has("--save") || examines_another(invocation);
    const auto requirement = invocation.requirement();
    const bool lacks_a_device = has_gaps(facts, verification) || !absent_vendors(invocation, facts).empty() ||
                                (requirement && !is_met(*requirement, devices_that_passed(facts, verification)));
    const bool may_lack_a_gpu = invocation.operands.empty() && may_have_missed_a_gpu(facts, verification);
    if (!facts.probed && (needs_all || lacks_a_device || may_lack_a_gpu || invocation.has("--strict")))
        probe_everything(facts);
    if (needs_all)
        add_all_properties(facts);
    ask_about_advised_packages(facts, judge(invocation, facts, verification, 0));
    Snapshot snapshot = snapshot_of(std::move(facts), verification.tests);
    snapshot.deviceless = verification.deviceless;
    snapshot.bypassed_loader = verification.bypassed_loader;
    return snapshot;
}

} // namespace

int run_verify(const Invocation& invocation) {
    const HealthCheck check(invocation);
    const KernelTask task = task_from(invocation);
    const double min_bandwidth = invocation.number("--min-bandwidth", 0, 1e6, 0);
    const SaveOption save_option(invocation);
    const Snapshot snapshot =
        take_as_asked(invocation, [&](const Invocation& there) { return take_measurements(there, task); });
    save_option.save(snapshot);
    const Facts& facts = snapshot.facts;
    const Verification verification{snapshot.tests, snapshot.deviceless, snapshot.bypassed_loader};
    Findings findings = judge(invocation, facts, verification, min_bandwidth);
    check.ignore_as_asked(findings, is_met(Requirement(), devices_that_passed(facts, verification)));

    Page page(invocation.style());
    show_measurements(page, facts, verification, min_bandwidth);
    show_findings(page, findings);
    const size_t total = verification.tests.size();
    const size_t passed =
        count_where(verification.tests, [&](const DeviceTest& test) { return has_passed(test, min_bandwidth); });
    const std::string outcome = total == 0        ? "No device to test"
                                : passed == total ? counted(total, "device") + " passed"
                                : total == 1      ? "The device failed"
                                                  : format("{} of {} devices failed", total - passed, total);
    const bool is_tallied =
        (total > 0 && passed == total) || any_of(findings, [](const Finding& f) { return f.is_ignored; });
    const std::string verdict = format("{}{}.", outcome, is_tallied ? tally(findings) : "");
    page.line({{verdict, ink_of(findings)}});
    return check.conclude(facts, &verification.tests, findings, verdict,
                          invocation.has("--json") ? verify_json(facts, verification, findings, min_bandwidth)
                                                   : page.text());
}

} // namespace icd
