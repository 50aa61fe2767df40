// A release that has a file for each GPU that it knows, and none for this one.
#include "base/paths.h"
#include "causes/cause.h"
#include "causes/evidence.h"
#include "causes/findings.h"
#include "causes/gpu_advice.h"
#include "causes/loss.h"
#include "causes/suspects.h"
#include "query/files.h"

namespace icd {
namespace {

std::optional<Finding> explain_missing_gpu_file(const Facts& facts, const Loss& loss) {
    if (!loss.driver || !loss.recording() || (loss.gpus.empty() && !(loss.test && loss.test->device.is_gpu())))
        return std::nullopt;
    for (const Suspect& suspect : leading_suspects(*loss.recording())) {
        const std::string file = suspect.file();
        const Strings& siblings = search_for(facts, file).siblings;
        if (siblings.empty() || facts.owners.count(file) > 0) // A package that holds it has only lost it.
            continue;
        Finding finding =
            finding_for(facts, loss, Code::GpuUnsupported,
                        format("{}: this release of {} has no {}", describe(loss), loss.driver->id, file_name(file)));
        finding.details = what_was_seen(loss);
        finding.details.emplace_back(
            format("{} has such files for other GPUs, among them {}. So this release does not know this GPU.",
                   parent_of(file), listed(siblings)));
        finding.remedy = other_driver_advice(facts, loss);
        finding.remedy.push_back(newer_release_advice(facts, *loss.driver));
        finding.further_evidence = everything_in(*loss.recording());
        return finding;
    }
    return std::nullopt;
}

} // namespace

Cause missing_gpu_file_cause() {
    return {.explains = {Symptom::Dies, Symptom::NoDevice, Symptom::CannotCompute},
            .explain = explain_missing_gpu_file,
            .reads_a_recording = true};
}

} // namespace icd
