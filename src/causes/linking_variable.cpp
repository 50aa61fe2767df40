// The wrong copy of a library, which a variable supplies. A symbol from it shows in no table of versions.
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/findings.h"
#include "causes/loss.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

std::vector<Trial> plain_linking_trials(const Facts& facts, const Loss& loss) {
    std::vector<Trial> trials;
    for (const char* name : {"LD_LIBRARY_PATH", "LD_PRELOAD"})
        if (facts.process.variable(name) && loss.failure().ending != Probe::TimedOut)
            trials.push_back({"PlainLinking", {{name, std::nullopt}}});
    return trials;
}

std::optional<Finding> explain_linking_variable(const Facts& facts, const Loss& loss) {
    const Experiment* cure = cure_by(loss, "PlainLinking");
    if (!cure || cure->changes.empty())
        return std::nullopt;
    const Driver& driver = *loss.driver;
    const std::string& name = cure->changes.begin()->first;
    Finding finding = finding_for(facts, loss, Code::DependencyMissing,
                                  format("{} gives {} a library that does not suit it", name, driver.id));
    finding.details = what_was_seen(loss);
    finding.details.emplace_back("Probed again without that variable, it answers.");
    if (!driver.needs.shadowing_files.empty() && name == "LD_LIBRARY_PATH")
        finding.details.emplace_back(format("Through the variable it gets {}.", listed(driver.needs.shadowing_files)));
    append(finding.details, own_words(driver.probe.output));
    finding.remedy = advice_to_repeat(facts, *cure);
    return finding;
}

} // namespace

Cause linking_variable_cause() {
    return {{Symptom::WontLoad, Symptom::Dies}, explain_linking_variable, plain_linking_trials};
}

} // namespace icd
