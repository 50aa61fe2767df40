// A variable by which a vendor lets users hide devices.
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/findings.h"
#include "causes/loss.h"
#include "knowledge/vendors.h"
#include "query/variables.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

std::vector<Trial> unhiding_trials(const Facts& facts, const Loss& loss) {
    if (loss.failure().ending == Probe::TimedOut || (loss.symptom == Symptom::MissesGpu && is_scheduled(facts.process)))
        return {};
    std::vector<Trial> trials;
    Trial without_any{.purpose = "Unhide", .is_narrowed = true};
    for (const std::string& name : vendor_of(*loss.driver).hiding_variables)
        if (facts.process.variable(name)) {
            trials.push_back({"Unhide", {{name, std::nullopt}}});
            without_any.changes[name] = std::nullopt;
        }
    if (trials.size() > 1)
        trials.push_back(without_any);
    return trials;
}

std::optional<Finding> explain_hiding_variables(const Facts& facts, const Loss& loss) {
    const Experiment* cure = cure_by(loss, "Unhide");
    if (!cure || cure->changes.empty())
        return std::nullopt;
    const Driver& driver = *loss.driver;
    const std::string names = listed(keys_of(cure->changes));
    const bool is_scheduled_gpu = vendor_of(driver).kind == Vendor::Gpu && is_scheduled(facts.process);
    Finding finding{Code::EnvHidesDrivers,
                    Severity::Error,
                    {Subject::Variable, cure->changes.begin()->first},
                    format("{} hides {}", names, devices_phrase(cure->probe, driver.id))};
    if (loss.symptom == Symptom::Dies) {
        finding.summary = format("{}, because of {}", describe(loss), names);
    } else if (loss.symptom == Symptom::MissesGpu) { // Somebody has chosen the devices that are left.
        finding.severity = Severity::Note;
        finding.summary = format("{} hides {} of {}'s devices", names,
                                 cure->probe.device_count() - driver.probe.device_count(), driver.id);
    } else if (is_scheduled_gpu) {
        finding.severity = Severity::Note;
    }
    finding.details = values_before(facts, *cure);
    finding.details.emplace_back(
        format("Probed again without that, {} offers {}.", driver.id, counted(cure->probe.device_count(), "device")));
    finding.remedy = advice_to_repeat(facts, *cure);
    if (is_scheduled_gpu)
        finding.remedy = {{"The scheduler chose this job's GPUs. Ask it for more if you need them."}};
    return finding;
}

} // namespace

Cause hiding_variables_cause() {
    return {{Symptom::Dies, Symptom::NoDevice, Symptom::MissesGpu}, explain_hiding_variables, unhiding_trials};
}

} // namespace icd
