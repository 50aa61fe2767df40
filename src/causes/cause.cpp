#include "causes/cause.h"

#include "base/ranges.h"
#include "query/entries.h"
#include "query/gpus.h"

namespace icd {
namespace {

bool share_a_gpu(const Loss& a, const Loss& b) {
    return any_of(a.gpus, [&](const Gpu* gpu) { return has(b.gpus, gpu); });
}

/// Where a trial cured the driver, its listing tells which GPUs came back.
bool accounts_for_gpu(const Facts& facts, const Loss& of_driver, const Gpu& gpu) {
    const Driver& driver = *of_driver.driver;
    const Experiment* cure =
        first_where(driver.experiments, [&](const Experiment& tried) { return cures(of_driver, tried.probe); });
    if (cure && of_driver.failure().ending == Probe::Finished)
        return lists_gpu(facts, driver, cure->probe, gpu);
    return is_dedicated_to(driver, gpu) || registration_of(facts, driver);
}

/// A GPU that no driver lists, and a driver that fails to list it, are two views of one loss. No other loss ever
/// closes another.
bool is_the_other_view(const Facts& facts, const Loss& explained, const Loss& open) {
    if (!share_a_gpu(explained, open))
        return false;
    if (explained.symptom == Symptom::GpuUnserved)
        return open.symptom == Symptom::NoDevice || open.symptom == Symptom::MissesGpu;
    return open.symptom == Symptom::GpuUnserved && explained.driver && !explained.test &&
           any_of(open.gpus, [&](const Gpu* gpu) { return accounts_for_gpu(facts, explained, *gpu); });
}

} // namespace

Findings apply_cause(const Facts& facts, const Cause& cause, Losses& open) {
    Findings findings;
    Losses explained;
    for (const Loss& loss : open) {
        std::optional<Finding> finding = has(cause.explains, loss.symptom) ? cause.explain(facts, loss) : std::nullopt;
        if (!finding)
            continue;
        finding->losses = {record_of(facts, loss)};
        merge_into(findings, *finding);
        explained.push_back(loss);
    }
    erase_where(open, [&](const Loss& loss) {
        return any_of(explained,
                      [&](const Loss& done) { return done == loss || is_the_other_view(facts, done, loss); });
    });
    return findings;
}

Findings explain_losses(const Facts& facts, Losses losses) {
    Findings findings;
    for (const Cause& cause : cause_table())
        append(findings, apply_cause(facts, cause, losses));
    return findings;
}

} // namespace icd
