// A limit that no trial could raise. A refused request proves it; otherwise a very low one is a lead.
#include "advice/system.h"
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/evidence.h"
#include "causes/evidence_phrases.h"
#include "causes/findings.h"
#include "causes/loss.h"
#include "causes/suspects.h"
#include "knowledge/limits.h"
#include "wording/phrases.h"

namespace icd {
namespace {

/// What the limit was in the probe that raised it as far as it could. Nothing stands for no limit.
std::optional<uint64_t> highest_tried(const Facts& facts, const Loss& loss, Resource resource) {
    const Experiment* plain = find_experiment(loss.experiments(), "PlainSetting");
    return limit_on(resource, plain && plain->probe.limits ? *plain->probe.limits : facts.process.limits);
}

/// The driver's last request was larger than the limit, and nothing else failed after it.
const FailedSystemCall* fatal_refusal(const Facts& facts, const Loss& loss, const Recording& recording) {
    const FailedSystemCall* call = call_against_a_limit(facts.process, recording);
    const std::optional<Resource> resource = call ? resource_of(*call) : std::nullopt;
    const std::optional<uint64_t> highest = resource ? highest_tried(facts, loss, *resource) : std::nullopt;
    if (!highest || recording.not_cured_by_raising == resource)
        return nullptr;
    const bool had_to_fail =
        resource == Resource::OpenFiles ? highest == facts.process.limits.open_files : bytes_needed(*call) > *highest;
    const bool went_on = any_of(suspects_after({call}, recording),
                                [](const Suspect& later) { return later.load || !resource_of(*later.call); });
    return had_to_fail && !went_on ? call : nullptr;
}

std::optional<Finding> explain_hard_limit(const Facts& facts, const Loss& loss) {
    const Recording* recording = loss.recording();
    if (!recording)
        return std::nullopt;
    const FailedSystemCall* call = fatal_refusal(facts, loss, *recording);
    const std::optional<Resource> resource =
        recording->cured_by_raising || !call ? recording->cured_by_raising : resource_of(*call);
    if (!resource)
        return std::nullopt;
    Finding finding = proven_finding(facts, loss, Code::LimitTooLow, limit_clause(facts.process, *resource));
    if (call)
        finding.details.push_back(evidence(describe(*call)));
    if (recording->cured_by_raising)
        finding.details.emplace_back("Probed again with that limit raised, it works.");
    else if (names_of(*resource).counts_bytes)
        finding.details.emplace_back(format("It needs at least {}.", byte_size(bytes_needed(*call))));
    finding.remedy = limit_advice(facts, *resource);
    finding.further_evidence = everything_in(*recording);
    return finding;
}

std::optional<Finding> explain_low_limit(const Facts& facts, const Loss& loss) {
    const auto is_low = [&](Resource resource) {
        return highest_tried(facts, loss, resource).value_or(UINT64_MAX) < names_of(resource).scant;
    };
    const Resource* resource = first_where(all_resources, is_low);
    const bool has_another_lead = loss.recording() && has_firm_lead(facts, *loss.recording());
    if (!resource || !is_felt(facts, loss) || has_another_lead || loss.failure().measurement.has_wrong_data())
        return std::nullopt;
    Finding finding = finding_for(facts, loss, Code::LimitTooLow,
                                  format("{}, and {}", describe(loss), limit_clause(facts.process, *resource)));
    finding.details = what_was_seen(loss);
    add_evidence(facts, loss.failure(), finding);
    finding.details.emplace_back(
        "That is too little for most drivers. It is only a lead: the limit is a hard one, so no "
        "probe could be run without it.");
    finding.remedy = limit_advice(facts, *resource);
    return finding;
}

} // namespace

Cause hard_limit_cause() {
    return {.explains = probed_symptoms, .explain = explain_hard_limit, .reads_a_recording = true};
}

Cause low_limit_cause() {
    return {.explains = probed_symptoms, .explain = explain_low_limit, .reads_a_recording = true};
}

} // namespace icd
