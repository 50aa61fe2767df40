// Rules for what `fix --write` held back, and why.
#include "advice/commands.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "causes/findings.h"
#include "diagnose/diagnose.h"
#include "diagnose/rules.h"
#include "knowledge/loader_rules.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

Finding describe_layer_veto(const Facts& facts, const Veto& veto) {
    return {code_for_layer(veto.probe),
            Severity::Warning,
            {Subject::Layer, veto.layer},
            format("the entry for the layer {} was not corrected, because that would do harm", file_name(veto.layer)),
            {format("In a trial with it, {} {}.", kind_title(facts.loaders[veto.loader].traits().kind),
                    veto.probe.died() ? describe_death(veto.probe) : "lost a device")},
            {{"Update the layer, or remove its entry."}}};
}

Finding describe_veto(const Facts& facts, const Veto& veto) {
    if (!veto.driver)
        return describe_layer_veto(facts, veto);
    const Driver& driver = facts.drivers[*veto.driver];
    Finding finding{Code::DriversConflict,
                    Severity::Error,
                    driver,
                    format("{} was not registered, because that would do harm", driver.id),
                    {},
                    {{"uses it apart from the others; put your program in place of clinfo",
                      doctor_command(facts, {"isolate", driver.id, "--", "clinfo"})},
                     {"Or take the other driver out of service, with fix --write --disable NAME."}}};
    const auto traits = [&] { return facts.loaders[veto.loader].traits(); };
    switch (veto.reason) {
    case Veto::FailsInCompany:
        finding.details = {format("In a trial with {}, {} {}.",
                                  ids_phrase(mapped(veto.company, [&](size_t i) { return &facts.drivers[i]; })),
                                  kind_title(traits().kind),
                                  veto.probe.died() ? describe_death(veto.probe) : "lost a device that works now")};
        break;
    case Veto::KillsLoader: {
        const auto quirk = why_rejected(traits(), driver.probe);
        finding.code = code_for_death(veto.probe);
        finding.details = {format("In a trial with it alone, {} {}.{}", kind_title(traits().kind),
                                  describe_death(veto.probe),
                                  quirk ? format(" The driver {}.", describe(*quirk)) : "")};
        finding.remedy = {{"Update the loader or the driver."}};
        break;
    }
    case Veto::CostsDevices:
        finding.details = {format("With it registered, programs lost {}.", listed(veto.devices))};
        break;
    case Veto::ComputesWrongly:
        finding.code = Code::WrongResults;
        finding.details = {format("On {}, {}.", listed(veto.devices), why_kernels_failed(veto.probe))};
        finding.remedy = {{"Update the driver. To register it all the same, name it with --driver."}};
        break;
    case Veto::SpoilsKernels:
        finding.details = {format("With it registered, {} could no longer run a kernel.", listed(veto.devices))};
        break;
    case Veto::LayerFails:
        break;
    }
    return finding;
}

Finding describe_refusal(const RefusedRepair& refusal) {
    const Repair& repair = refusal.repair;
    const std::string by_hand = repair.action == Repair::OpenDirectory ? "give it mode 0755"
                                : repair.action == Repair::Disable     ? "add .disabled to its name"
                                : repair.registrations.empty()
                                    ? "move it away"
                                    : format("make it hold the one line {}", repair.registrations.front().text);
    return {Code::RepairRefused,
            error_if(repair.action == Repair::Disable),
            {Subject::File, refusal.path},
            format("{} was left as it is", refusal.path),
            {format("The repair is needed because {}. But: {}.", repair.reason, refusal.error)},
            {{format("Remove that obstacle and run fix again, or {} by hand.", by_hand)}}};
}

Finding describe_rollback(const Rollback& rollback) {
    return {
        Code::DriversConflict,
        Severity::Error,
        {Subject::File, rollback.path},
        "the repairs were rolled back, because they did harm",
        {format("With them made, programs lost {}. Which of them did it is not known.", listed(rollback.devices))},
        {{rollback.added_a_driver ? "Use the new driver apart from the others, with isolate."
                                  : "Make the changes that fix shows by hand, one at a time, and scan after each."}}};
}

} // namespace

Findings judge_fix(const FixOutcome& outcome) {
    const Facts& before = outcome.before;
    Findings findings = mapped(outcome.vetoes, [&](const Veto& veto) { return describe_veto(before, veto); });
    const std::vector<Subject> vetoed = mapped(findings, [](const Finding& finding) { return finding.subject; });
    append(findings, mapped(outcome.refusals, describe_refusal));
    if (outcome.rollback)
        findings.push_back(describe_rollback(*outcome.rollback));
    append(findings, judge_kernels(outcome.after.facts, outcome.proof, 0));

    std::vector<Subject> held_back;
    for (const Repair& repair : outcome.held_back)
        if (repair.entry)
            held_back.emplace_back(before.sources[repair.source].entries[*repair.entry]);
    for (Finding finding : outcome.after.diagnosis.findings) {
        // The advice to run fix would only lead back here.
        if (!finding.repairs.empty() && has(held_back, finding.subject))
            finding.remedy = {{"Mend what is described above first. Until then, fix leaves this entry as it is."}};
        // The proof has just tested that device again, and more thoroughly.
        const bool is_told_already = any_of(finding.losses, [&](const LossRecord& loss) {
            return loss.symptom == Symptom::CannotCompute && any_of(outcome.proof.tests, [&](const DeviceTest& test) {
                       return test.driver == loss.driver && !test.has_passed();
                   });
        });
        if (!is_told_already && (finding.code != Code::DriverUnregistered || !has(vetoed, finding.subject)))
            findings.push_back(finding);
    }
    return findings;
}

} // namespace icd
