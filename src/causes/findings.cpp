#include "causes/findings.h"

#include "advice/variables.h"
#include "base/escape.h"
#include "base/ranges.h"
#include "query/entries.h"
#include "query/loaders.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

std::string describe_failed_test(const DeviceTest& test) {
    const Step& step = test.failed_step();
    const std::string device = test.device.name();
    if (test.probe.measurement.has_wrong_data())
        return device + " computes wrong results";
    return format("{} cannot {} a kernel", device, step.kind == Step::Building ? "build" : "run");
}

Subject subject_of(const Loss& loss) {
    if (loss.driver)
        return *loss.driver;
    if (loss.test)
        return {Subject::Device, loss.test->platform.name};
    return loss.loader ? Subject(*loss.loader) : Subject(*loss.gpus.front());
}

Severity severity_of(const Facts& facts, const Loss& loss) {
    if (loss.loader)
        return error_if(loss.loader->serves_ordinary_programs());
    // Whatever verify was asked to test matters, and so does all that a loader was seen to offer.
    const bool is_asked_for = loss.test && (loss.test->loader || !loss.test->task.tiny);
    return loss.driver && !is_asked_for ? severity_by_registration(facts, *loss.driver) : Severity::Error;
}

} // namespace

std::string describe(const Loss& loss) {
    if (loss.test)
        return describe_failed_test(*loss.test);
    if (loss.loader)
        return format("{} each work alone, but not together", ids_phrase(loss.company));
    if (!loss.driver)
        return format("no driver offers {}", loss.gpus.front()->name);
    switch (loss.failure().ending) {
    case Probe::TimedOut:
        return loss.driver->id + " hangs";
    case Probe::Crashed:
        return loss.driver->id + " crashes";
    case Probe::Finished:
        return loss.driver->id + (loss.failure().works() ? " misses a GPU" : " has no device");
    default:
        return loss.driver->id + " cannot be loaded";
    }
}

std::string how_it_failed(const Loss& loss) {
    return loss.test ? why_kernels_failed(loss.failure()) : how_listing_ended(loss.failure());
}

Details what_was_seen(const Loss& loss) {
    const std::optional<KernelFault>& fault = loss.failure().measurement.fault;
    Details details{loss.test ? format("On {}, {}.", loss.test->platform.name, how_it_failed(loss))
                              : format("When it was probed, {}.", how_it_failed(loss))};
    append(details, compilers_words(fault ? fault->build_log : ""));
    return details;
}

Severity severity_by_registration(const Facts& facts, const Driver& driver) {
    if (!registration_of(facts, driver))
        return Severity::Note;
    return error_if(facts.loaders.empty() || any_of(facts.loaders, [&](const Loader& loader) {
                        return loader.serves_ordinary_programs() &&
                               has(loaded_from(facts, loader, loader.sources), &driver);
                    }));
}

Finding finding_for(const Facts& facts, const Loss& loss, Code code, const std::string& summary) {
    return {code, severity_of(facts, loss), subject_of(loss), summary};
}

Finding proven_finding(const Facts& facts, const Loss& loss, Code code, const std::string& reason) {
    return finding_for(facts, loss, code, format("{}, because {}", describe(loss), reason));
}

Details proof_by(const Loss& loss, const Experiment& cure, const std::string& change) {
    const Probe& probe = cure.probe;
    const std::string outcome = probe.kernels_passed() ? "works"
                                : probe.works()        ? "lists " + counted(probe.device_count(), "device")
                                                       : "answers";
    Details details{format("Probed again {}, it {}.", change, outcome)};
    if (loss.driver && !probe.kernels_passed() && !loss.driver->needs.missing_companions.empty())
        details.emplace_back(
            format("It also lacks {}, and may fail for that next.", listed(loss.driver->needs.missing_companions)));
    return details;
}

Details values_before(const Facts& facts, const Experiment& experiment) {
    Details lines;
    for (const auto& [name, changed_to] : experiment.changes)
        if (const auto value = facts.process.variable(name))
            lines.push_back(evidence(format("{}={}", name, quoted_bytes(*value))));
    return lines;
}

std::vector<Advice> advice_to_repeat(const Facts& facts, const Experiment& experiment) {
    return mapped(experiment.changes, [&](const auto& change) {
        const std::string origin = variable_origin(facts, change.first);
        const bool is_new = origin.empty() && change.second && facts.hardware.sandbox.empty();
        return variable_advice(facts, change.first, change.second,
                               is_new ? "put it in your shell's profile to keep it" : origin);
    });
}

} // namespace icd
