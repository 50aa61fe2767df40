// Any variable or limit at all. If the loss goes away in the setting of a fresh login, halving finds which it is.
#include "advice/system.h"
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/findings.h"
#include "causes/loss.h"
#include "knowledge/limits.h"
#include "knowledge/loader_rules.h"
#include "query/variables.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

/// The loaders' own variables choose the drivers, so without them it would be another machine.
bool belongs_to_a_login(const Host& host, const std::string& name) {
    static const Strings on_linux = words("HOME USER LOGNAME PATH");
    static const Strings on_windows = words(
        "=* PATH PATHEXT COMSPEC SYSTEM* WINDIR TEMP TMP USER* HOME* *APPDATA PROGRAM* COMMONPROGRAM* PROCESSOR_*");
    return has(driver_variables(), name) || any_of(host.windows ? on_windows : on_linux,
                                                   [&](const std::string& pattern) { return matches(name, pattern); });
}

std::vector<Resource> limits_to_raise(const Process& process) {
    std::vector<Resource> resources;
    for (const Resource resource : all_resources)
        if (const auto soft = limit_on(resource, process.limits);
            soft && *soft < names_of(resource).ample &&
            (soft != limit_on(resource, process.hard_limits) || process.elevated))
            resources.push_back(resource);
    return resources;
}

/// The first trial keeps the variables that drivers are known to need, such as RUSTICL_ENABLE.
std::vector<Trial> plain_setting_trials(const Facts& facts, const Loss& loss) {
    if (!is_felt(facts, loss))
        return {};
    Trial sparing{.purpose = "PlainSetting", .raised = limits_to_raise(facts.process), .is_narrowed = true};
    if (!facts.host.windows && facts.process.variable("PATH") != plain_path)
        sparing.changes["PATH"] = plain_path;
    Trial bare = sparing;
    const Strings known = relevant_variables();
    for (const auto& [name, value] : facts.process.environment) {
        if (belongs_to_a_login(facts.host, name))
            continue;
        bare.changes[name] = std::nullopt;
        if (!has(known, name))
            sparing.changes[name] = std::nullopt;
    }
    std::vector<Trial> trials;
    if (!sparing.changes.empty() || !sparing.raised.empty())
        trials.push_back(sparing);
    if (bare.changes != sparing.changes)
        trials.push_back(bare);
    return trials;
}

Code code_for_setting(const Loss& loss, const Experiment& cure) {
    if (cure.changes.empty())
        return Code::LimitTooLow;
    const bool only_hides = loss.symptom == Symptom::NoDevice || loss.symptom == Symptom::MissesGpu;
    return only_hides ? Code::EnvHidesDrivers : Code::EnvBreaksDriver;
}

std::optional<Finding> explain_plain_setting(const Facts& facts, const Loss& loss) {
    const Experiment* cure = cure_by(loss, "PlainSetting");
    if (!cure || (cure->changes.empty() && cure->raised.empty()))
        return std::nullopt;
    Strings reasons = mapped(cure->raised, [&](Resource resource) { return limit_clause(facts.process, resource); });
    Strings changes(cure->raised.empty() ? 0 : 1,
                    cure->raised.size() == 1 ? "with that limit raised" : "with those limits raised");
    if (!cure->changes.empty()) {
        reasons.push_back("of " + listed(keys_of(cure->changes)));
        changes.emplace_back(cure->changes.size() > 1        ? "without those settings"
                             : cure->changes.begin()->second ? "with a plain one"
                                                             : "without that setting");
    }
    Finding finding = proven_finding(facts, loss, code_for_setting(loss, *cure), join(reasons, ", and because "));
    if (!cure->changes.empty())
        finding.subject = {Subject::Variable, cure->changes.begin()->first};
    finding.details = values_before(facts, *cure);
    append(finding.details, what_was_seen(loss));
    append(finding.details, own_words(loss.failure().output));
    append(finding.details, proof_by(loss, *cure, listed(changes)));
    finding.remedy = advice_to_repeat(facts, *cure);
    for (const Resource resource : cure->raised)
        append(finding.remedy, limit_advice(facts, resource));
    return finding;
}

} // namespace

Cause plain_setting_cause() {
    return {probed_symptoms, explain_plain_setting, plain_setting_trials};
}

} // namespace icd
