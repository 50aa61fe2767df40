// Directs each remedy to the examined service, and gives all of a unit's settings in one drop-in.

#include "advice/confinement.h"
#include "advice/cures.h"
#include "base/ranges.h"
#include "diagnose/diagnose.h"
#include "knowledge/limits.h"

namespace icd {
namespace {

Strings settings_for(const Advice& advice, const Service& service) {
    if (const auto* own = advice.cure_as<ConfigureUnit>())
        return own->settings;
    if (const auto* limit = advice.cure_as<RaiseLimit>())
        return {format("{}=infinity", names_of(limit->resource).systemd_setting)};
    if (const auto* group = advice.cure_as<JoinGroup>(); group && !service.is_users_unit)
        return {"SupplementaryGroups=" + unit_word(group->group)};
    if (const auto* variable = advice.cure_as<SetVariable>())
        return {variable->value ? "Environment=" + unit_word(format("{}={}", variable->name, *variable->value))
                                : "UnsetEnvironment=" + unit_word(variable->name)};
    return {};
}

Advice drop_in_advice(const Facts& facts, const Service& service, const Strings& settings) {
    Advice advice =
        service.unit.empty()
            ? Advice{format("Change this where {} is started, and start it again. For a systemd service, that is:",
                            service.name)}
            : advice_for(facts, ConfigureUnit{settings, service.unit, service.is_users_unit},
                         "opens the unit's settings; add these lines, and restart the service");
    advice.samples = {"[Service]"};
    append(advice.samples, settings);
    return advice;
}

void point_into_container(const Service& service, Finding& finding) {
    const std::string preface =
        format("{} has files of its own, so this is to be done inside its container, or to its image:", service.name);
    if (service.has_own_files && !finding.remedy.empty() && finding.remedy.front().text != preface &&
        has(std::vector{Subject::Entry, Subject::Driver, Subject::Loader}, finding.subject.kind) &&
        any_of(finding.remedy,
               [](const Advice& advice) { return !advice.command.empty() && !advice.cure_as<AllowInFlatpak>(); }))
        finding.remedy.insert(finding.remedy.begin(), {preface});
}

} // namespace

void gather_unit_settings(const Facts& facts, Findings& findings) {
    if (!facts.service)
        return;
    const Service& service = *facts.service;
    Strings settings;
    std::vector<Finding*> cured;
    for (Finding& finding : findings) {
        Strings own;
        for (const Advice& advice : facts.hardware.sandbox.empty() ? finding.remedy : std::vector<Advice>())
            append(own, settings_for(advice, service));
        if (own.empty()) {
            point_into_container(service, finding);
            continue;
        }
        // A unit reads no profile, so advice for a shell goes too. A plain process may have had its groups from a
        // login.
        erase_where(finding.remedy, [&](const Advice& advice) {
            const bool may_still_serve = service.unit.empty() && advice.cure_as<JoinGroup>();
            return !may_still_serve &&
                   (!settings_for(advice, service).empty() || (advice.command.empty() && advice.samples.empty()));
        });
        if (finding.severity == Severity::Note) {
            finding.remedy.insert(finding.remedy.begin(), drop_in_advice(facts, service, own));
            continue;
        }
        for (const std::string& setting : own)
            add_once(settings, setting);
        cured.push_back(&finding);
    }
    for (Finding* finding : cured)
        finding->remedy.insert(finding->remedy.begin(), finding == cured.front()
                                                            ? drop_in_advice(facts, service, settings)
                                                            : Advice{"The unit's settings above cure this too."});
}

} // namespace icd
