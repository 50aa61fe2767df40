// A device that its driver holds back until a variable is set.
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/findings.h"
#include "causes/loss.h"
#include "knowledge/vendors.h"
#include "query/entries.h"
#include "query/gpus.h"
#include "query/loaders.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

std::vector<Trial> revealing_trials(const Facts& facts, const Loss& loss) {
    const Vendor& vendor = vendor_of(*loss.driver);
    const bool nothing_works = !any_of(
        facts.drivers, [](const Driver& other) { return other.probe.works() && other.standing == Driver::Regular; });
    std::vector<Trial> trials;
    const auto try_with = [&](const Environment& settings) {
        const EnvironmentChanges changes(settings.begin(), settings.end());
        if (loss.failure().ending != Probe::TimedOut &&
            changed(facts.process.environment, changes) != facts.process.environment)
            trials.push_back({"Reveal", changes});
    };
    if (!loss.gpus.empty() || facts.hardware.wsl || nothing_works)
        try_with(vendor.revealing_settings);
    const std::string chooser(vendor.mesa_variable);
    if (const std::string names = mesa_names_for(loss.gpus); !chooser.empty() && !names.empty())
        try_with({{chooser, trim(format("{},{}", facts.process.variable(chooser).value_or(""), names), ",")}});
    if (!chooser.empty() && nothing_works && facts.hardware.gpus.empty()) // A software device is no cure for a GPU.
        try_with({{chooser, std::string(vendor.software_device)}});
    return trials;
}

/// A software device is no cure either where another driver should have given a real one.
bool is_the_only_hope(const Facts& facts, const Driver& driver) {
    return registration_of(facts, driver) && !any_device_offered(facts) &&
           !any_of(facts.drivers, [&](const Driver& other) {
               return &other != &driver && other.native && registration_of(facts, other) &&
                      (other.probe.died() || other.probe.ending == Probe::LoadFailed ||
                       vendor_of(other).kind == Vendor::Cpu);
           });
}

std::optional<Finding> explain_revealing_variables(const Facts& facts, const Loss& loss) {
    const Experiment* cure = cure_by(loss, "Reveal");
    if (!cure || !cure->probe.works() || cure->changes.empty())
        return std::nullopt;
    const Driver& driver = *loss.driver;
    const Strings settings = mapped(
        cure->changes, [](const auto& change) { return format("{}={}", change.first, change.second.value_or("")); });
    const bool harms_others = loss.symptom == Symptom::Dies && registration_of(facts, driver);
    Finding finding{
        Code::DriverNeedsEnv,
        error_if(cure->probe.offers_a_gpu() || harms_others || is_the_only_hope(facts, driver), Severity::Note),
        {Subject::Variable, cure->changes.begin()->first},
        format("{} offers {} only with {}", driver.id, devices_phrase(cure->probe, ""), join(settings, " ")),
        {format("Without it, {}.", how_it_failed(loss))},
        advice_to_repeat(facts, *cure)};
    if (facts.process.variable(std::string(vendor_of(driver).mesa_variable)))
        finding.details.emplace_back("That variable replaces Mesa's own list; it does not add to it.");
    if (!registration_of(facts, driver))
        finding.remedy.push_back({"It has no entry either. Run icd-doctor again once the variable is set."});
    return finding;
}

} // namespace

Cause revealing_variables_cause() {
    return {{Symptom::Dies, Symptom::NoDevice, Symptom::MissesGpu}, explain_revealing_variables, revealing_trials};
}

} // namespace icd
