#include "cli/fix.h"
#include "advice/commands.h"
#include "base/errors.h"
#include "base/ranges.h"
#include "cli/commands.h"
#include "cli/snapshots.h"
#include "diagnose/diagnose.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/loaders.h"
#include "query/names.h"
#include "repair/apply_repairs.h"
#include "repair/journal.h"
#include "repair/plan.h"
#include "repair/safety_checks.h"
#include "repair/steps.h"
#include "report/edits_text.h"
#include "report/findings_text.h"
#include "report/json.h"
#include "report/scan_text.h"
#include "report/verify_text.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

/// The command that makes these repairs, with the options that led to them.
std::string writing_command(const Examination& examination, bool needs_root) {
    const Facts& facts = examination.facts;
    Strings arguments{"fix", "--write"};
    if (facts.request.bridge)
        arguments.emplace_back("--bridge");
    for (const std::string& name : facts.request.disable)
        append(arguments, {"--disable", name});
    const auto added = drivers_added(facts, examination.diagnosis.repairs);
    for (const Driver& driver : facts.drivers)
        if (driver.requested || (needs_root && has(added, &driver) && driver.must_be_named_to_root()))
            append(arguments, {"--driver", driver.real_path});
    return spelled(doctor_command(facts, arguments, needs_root));
}

Findings without_notes(Findings findings) {
    erase_where(findings, [](const Finding& finding) { return finding.severity == Severity::Note; });
    return findings;
}

int preview(const Invocation& invocation, const Examination& examination) {
    const Facts& facts = examination.facts;
    const Plan plan = make_plan(facts, examination.diagnosis.repairs);
    Page page(invocation.style());
    show_edits(page, edits_of(plan));
    Findings rest = without_notes(examination.diagnosis.findings);
    erase_where(rest, [](const Finding& finding) { return !finding.repairs.empty(); });
    show_findings(page, rest);
    if (plan.empty()) {
        page.line({{rest.empty() ? "Nothing to fix." : "Nothing that fix can repair unasked" + tally(rest) + ".",
                    ink_of(rest)}});
    } else if (facts.host.offline) {
        page.paragraph({}, format("{} to make in the image. Nothing was probed, and nothing was changed.",
                                  counted(plan.size(), "repair")));
    } else if (const EntrySource* source = source_in_the_way(examination); source && source->state.read_only) {
        page.paragraph({}, format("Nothing was changed, and nothing can be: {} is on a read-only file system. To give "
                                  "this shell a directory of its own:",
                                  source->path));
        page.line({"  ", {spelled(isolate_command(facts)), Ink::Command}});
    } else {
        const bool needs_root = facts.process.caller || any_of(plan, [&](const Change& change) {
                                    const EntrySource& changed = facts.sources[change.repair.source];
                                    return !changed.state.writable && !changed.state.read_only;
                                });
        page.line({format("Nothing was changed. To make {}{}:",
                          plan.size() == 1 ? "this repair" : format("these {} repairs", plan.size()),
                          needs_root && facts.host.windows ? ", in an administrator's prompt" : "")});
        page.line({"  ", {writing_command(examination, needs_root), Ink::Command}});
    }
    point_to_fix_all(page, examination);
    print(invocation.has("--json") ? changes_json("fix", examination, {edits_of(plan), false, {}, {}}) : page.text());
    return status_for(examination.diagnosis.findings);
}

std::string way_round(const Facts& facts, bool root_could) {
    return format("{} {} own:\n  {}", root_could ? "Or give" : "Give",
                  facts.host.windows ? "Cygwin's programs a directory of their" : "this shell a directory of its",
                  spelled(isolate_command(facts)));
}

/// Ids change once a copy of a driver is disabled, so later examinations are given paths.
Request with_ids_resolved(const Facts& facts) {
    Request request = facts.request;
    for (Strings* names : {&request.disable, &request.drivers})
        for (std::string& name : *names)
            if (const Driver* driver =
                    first_where(facts.drivers, [&](const Driver& d) { return same_ignoring_case(d.id, name); });
                driver && (names == &request.disable || !driver->access.distrust))
                name = driver->real_path;
    return request;
}

void show_gains(Page& page, const Facts& before, const Facts& after) {
    for (const Loader& loader : after.loaders) {
        const Loader* old = same_loader(before, loader);
        Probe gained;
        for (const Platform& platform : loader.probe.works() ? loader.probe.platforms : std::vector<Platform>())
            if (!old || !old->probe.works() ||
                !any_of(old->probe.platforms, [&](const Platform& p) { return same_platform(p, platform); }))
                gained.platforms.push_back(platform);
        if (gained.device_count() > 0)
            page.paragraph({page.mark(Mark::Good)},
                           format("{} now lists {}.", title_of(loader), devices_phrase(gained, "")));
    }
}

/// An entry's name stands for that entry alone, and another may name the same driver.
Strings remarks_on_disabling(const Facts& before, const Facts& after) {
    Strings remarks;
    for (const std::string& name : before.request.disable)
        for (const Driver* named : resolve_name(before, name).drivers)
            if (const Driver* driver = driver_of(after, named->library); driver && registration_of(after, *driver))
                remarks.push_back(
                    format("{} is still in service, through {}.", driver->id, registration_of(after, *driver)->path));
    return remarks;
}

int write(const Invocation& invocation, const Examination& first) {
    FixOutcome outcome = repair_entries(first);
    const Facts& facts = outcome.after.facts;
    append(outcome.remarks, remarks_on_disabling(first.facts, facts));
    const Findings findings = judge_fix(outcome);
    outcome.after.diagnosis.findings = findings;

    Page page(invocation.style());
    show_edits(page, edits_of(outcome.made));
    show_gains(page, first.facts, facts);
    show_proof(page, outcome.proof);
    for (const std::string& remark : outcome.remarks)
        page.paragraph({page.mark(Mark::Idle)}, remark);
    show_findings(page, without_notes(findings));
    if (outcome.made.empty())
        page.line({"Nothing was changed."});
    else
        page.line({format("Made {}. To go back: ", counted(outcome.made.size(), "repair")),
                   {spelled(doctor_command(facts, {"undo", "--write"}, facts.process.elevated)), Ink::Command}});
    show_verdict(page, facts, findings);
    print(invocation.has("--json")
              ? changes_json("fix", outcome.after, {edits_of(outcome.made), true, outcome.proof, outcome.remarks})
              : page.text());
    return status_for(findings);
}

} // namespace

FixOutcome repair_entries(const Examination& first, const std::string& run) try {
    return apply_repairs(
        first, {[&] { return examine(with_ids_resolved(first.facts)); }, tell_user_of_wait, note_change, run});
} catch (const HalfReversed&) {
    throw;
} catch (const PermissionDenied& denial) {
    const Facts& facts = first.facts;
    const EntrySource* source = source_in_the_way(first);
    const bool root_could = !facts.process.elevated && !(source && source->state.read_only);
    const std::string with_rights =
        format("{}:\n  {}\n", facts.host.windows ? "Run this in an administrator's prompt" : "Run it as root",
               writing_command(first, true));
    throw Failure(format("{}, so nothing was changed.\n{}{}", denial.what(), root_could ? with_rights : "",
                         way_round(facts, root_could)));
} catch (const Failure& failure) {
    throw Failure(format("{}\nNo repair was made.", failure.what()));
}

int run_fix(const Invocation& invocation) {
    if (invocation.has("--write") && invocation.has("--root"))
        throw UsageError("--root only previews, because a repair cannot be proved without running it. Run fix --write "
                         "inside the image.");
    if (invocation.has("--all"))
        return run_fix_all(invocation);
    for (const char* option : {"--yes", "--pid", "--unit"})
        if (invocation.has(option))
            throw UsageError(format("{} is an option of fix --all, not of fix alone", option));
    const Examination examination = obtain_examination(invocation);
    return invocation.has("--write") ? write(invocation, examination) : preview(invocation, examination);
}

} // namespace icd
