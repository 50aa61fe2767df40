// Drivers that each work alone, and fail when one process loads them together.
#include "advice/commands.h"
#include "advice/entries.h"
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/findings.h"
#include "causes/loss.h"
#include "knowledge/loader_rules.h"
#include "query/drivers.h"
#include "query/loaders.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

Finding describe_conflict_in_kernels(const Facts& facts, const Loss& loss) {
    const std::vector<const Driver*> drivers = drivers_at(facts, loss.test->conflict);
    Finding finding = finding_for(
        facts, loss, Code::DriversConflict,
        format("{} cannot run a kernel while {} are loaded together", loss.test->device.name(), ids_phrase(drivers)));
    finding.details = what_was_seen(loss);
    finding.details.emplace_back("The drivers are:");
    append(finding.details, mapped(drivers, [](const Driver* driver) { return evidence(driver->path()); }));
    append(finding.details, own_words(loss.failure().output));
    finding.remedy = {disable_advice(facts, drivers.front() == loss.driver ? *drivers.back() : *drivers.front())};
    return finding;
}

/// It kills the loader by itself, or its answers are absurd.
void blame_culprit(const Facts& facts, const Loss& loss, const Probe& probe, const Driver& culprit, Finding& finding) {
    std::vector<const Driver*> others = loss.company;
    erase_where(others, [&](const Driver* driver) { return driver == &culprit; });
    finding.code = code_for_death(probe);
    finding.subject = culprit;
    finding.summary = format("{} {} brings down {}{}", culprit.id,
                             culprit.probe.oddities.empty() ? "answers when called directly, but"
                                                            : describe(culprit.probe.oddities) + ", and",
                             loader_phrase(*loss.loader), others.empty() ? "" : " beside " + ids_phrase(others));
    if (const auto quirk = why_rejected(loss.loader->traits(), culprit.probe))
        finding.details.emplace_back(format("It {}.", describe(*quirk)));
    finding.remedy = {disable_advice(facts, culprit)};
}

Finding describe_conflict_in_listing(const Facts& facts, const Loss& loss, const Conflict& conflict) {
    const std::vector<const Driver*>& drivers = loss.company;
    const Probe& probe = conflict.probe;
    const Driver* least_missed =
        *std::min_element(drivers.rbegin(), drivers.rend(), [](const Driver* a, const Driver* b) {
            return std::pair(a->probe.offers_a_gpu(), a->probe.device_count()) <
                   std::pair(b->probe.offers_a_gpu(), b->probe.device_count());
        });
    Finding finding = finding_for(facts, loss, Code::DriversConflict, describe(loss));
    finding.subject = *drivers.front();
    finding.details = mapped(drivers, [](const Driver* driver) { return evidence(driver->path()); });
    finding.details.emplace_back(
        format("With only {}, {} {}.", drivers.size() == 1 ? "this driver" : "these, in this order",
               loader_phrase(*loss.loader),
               probe.died() ? describe_death(probe) : "lists " + devices_phrase(probe, "no device")));
    finding.remedy = {disable_advice(facts, *least_missed),
                      {"or run each program with the one that it needs",
                       doctor_command(facts, {"isolate", drivers.front()->id, "--", "clinfo"})}};
    if (const Driver* culprit = culprit_of(facts, conflict))
        blame_culprit(facts, loss, probe, *culprit, finding);
    append(finding.details, own_words(probe.output));
    return finding;
}

/// No driver is at fault, so none is to be disabled. The loader's NEWS for 2.3.4 tells of it.
std::optional<Finding> blame_loader(const Facts& facts, const Loss& loss, const Conflict& conflict) {
    const auto* modern = first_where(loss.company, [](const Driver* driver) { return driver->probe.speaks_icd2; });
    if (!loss.loader->traits().mishandles_icd2 || !modern || loss.company.size() < 2)
        return std::nullopt;
    Finding finding = finding_for(facts, loss, Code::DriversConflict, describe(loss) + " in ocl-icd 2.3.3");
    finding.details = {format("With these, it {}. That release is known to mishandle a cl_khr_icd 2.0 driver, as {} "
                              "is, beside any other; 2.3.4 does not.",
                              conflict.probe.died() ? describe_death(conflict.probe)
                                                    : "lists " + devices_phrase(conflict.probe, "no device"),
                              (*modern)->id)};
    finding.remedy = {facts.host.distribution == "debian" && facts.host.release == "13"
                          ? Advice{"once trixie-backports is among your package sources",
                                   root_command(facts, words("apt install -t trixie-backports ocl-icd-libopencl1"))}
                          : Advice{"Update the loader to ocl-icd 2.3.4 or later."},
                      {"until then, run each program with the one that it needs",
                       doctor_command(facts, {"isolate", loss.company.front()->id, "--", "clinfo"})}};
    return finding;
}

std::optional<Finding> explain_conflict(const Facts& facts, const Loss& loss) {
    if (loss.loader && loss.loader->conflict)
        return blame_loader(facts, loss, *loss.loader->conflict)
            .value_or(describe_conflict_in_listing(facts, loss, *loss.loader->conflict));
    if (loss.test && !loss.test->conflict.empty())
        return describe_conflict_in_kernels(facts, loss);
    return std::nullopt;
}

} // namespace

Cause conflict_cause() {
    return {{Symptom::FailsTogether, Symptom::CannotCompute}, explain_conflict};
}

} // namespace icd
