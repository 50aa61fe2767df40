#include "repair/steps.h"

#include "base/ranges.h"
#include "knowledge/limits.h"
#include "knowledge/vendors.h"
#include "query/variables.h"

namespace icd {
namespace {

bool is_plain(const std::string& text, std::string_view more = "") {
    return !text.empty() && text.front() != '-' &&
           lower(text).find_first_not_of(format("abcdefghijklmnopqrstuvwxyz0123456789_.-{}", more)) ==
               std::string::npos;
}

bool is_a_drivers_switch(const std::string& name) {
    return any_of(vendors(), [&](const Vendor& v) {
        return v.mesa_variable == name || v.cache_variable == name || v.revealing_settings.count(name) > 0;
    });
}

bool is_for_gpus(const std::string& group) {
    return group == "render" || group == "video";
}

/// These were worked out under the service's own account, so a driver there could have swayed them.
bool is_harmless_setting(const std::string& line) {
    const std::string name = line.substr(0, line.find('='));
    const std::string value = line.substr(std::min(name.size() + 1, line.size()));
    const auto is_under = [&](const char* starts) {
        return any_of(words(starts), [&](const std::string& start) { return starts_with(value, start); }) &&
               !contains(value, "..");
    };
    if (name == "DeviceAllow")
        return is_under("/dev/dri/ /dev/kfd /dev/nvidia /dev/mali /dev/dxg /dev/accel/") &&
               is_plain(replace_all(value, " rw", ""), "/");
    if (name == "Environment")
        return is_a_drivers_switch(value.substr(0, value.find('='))) && is_plain(value, "=/,%");
    if (name == "ExecPaths")
        return is_under("/var/cache/ %C/") && is_plain(value, "/%");
    if (name == "SupplementaryGroups")
        return is_for_gpus(value);
    if (name == "UnsetEnvironment")
        return has(relevant_variables(), value);
    const bool is_a_limit = name == "TasksMax" || name == "MemoryMax" ||
                            any_of(all_resources, [&](Resource r) { return names_of(r).systemd_setting == name; });
    return (is_a_limit && value == "infinity") || line == "PrivateDevices=no" || line == "MemoryDenyWriteExecute=no" ||
           ((name == "SystemCallFilter" || (name == "CacheDirectory" && ends_with(value, "-opencl"))) &&
            is_plain(value));
}

bool may_carry_out(const Facts& facts, const Finding& finding, const Advice& advice) {
    if (const auto* unit = advice.cure_as<ConfigureUnit>())
        return is_plain(unit->unit, "@:\\") &&
               !any_of(unit->settings, [](const std::string& line) { return !is_harmless_setting(line); });
    if (const auto* flatpak = advice.cure_as<AllowInFlatpak>())
        return is_plain(flatpak->app) && contains(flatpak->app, ".") && !contains(flatpak->app, "..") && facts.service;
    if (!facts.request.unit.empty() || !facts.request.process_id.empty()) // The rest is for the machine that we are on.
        return false;
    if (const auto* variable = advice.cure_as<SetVariable>())
        return (finding.code == Code::DriverNeedsEnv || advice.is_foreseen) && is_a_drivers_switch(variable->name) &&
               is_plain(variable->value.value_or(""), "/,:");
    if (const auto* group = advice.cure_as<JoinGroup>())
        return is_for_gpus(group->group) && facts.process.person().id != 0;
    if (const auto* package = advice.cure_as<InstallPackage>())
        return package->is_from_table && !advice.command.empty();
    return advice.cure_as<LoadModule>() && facts.hardware.sandbox.empty();
}

} // namespace

bool reveals_devices(const std::string& variable, const std::string& value) {
    return is_plain(value, ",:") && any_of(vendors(), [&](const Vendor& v) {
               return v.mesa_variable == variable || v.revealing_settings.count(variable) > 0;
           });
}

std::string CureStep::title() const {
    if (const auto* variable = advice.cure_as<SetVariable>())
        return format("set {}={} for logins and desktop sessions", variable->name, variable->value.value_or(""));
    if (const auto* group = advice.cure_as<JoinGroup>())
        return format("add {} to the group {}", group->user, group->group);
    if (const auto* package = advice.cure_as<InstallPackage>())
        return "install " + package->name;
    if (const auto* module = advice.cure_as<LoadModule>())
        return format("load the module {}, now and at boot", module->name);
    if (const auto* unit = advice.cure_as<ConfigureUnit>())
        return format("give {} {}", unit->unit, listed(unit->settings));
    const auto* flatpak = advice.cure_as<AllowInFlatpak>();
    return flatpak ? format("give {} {}", flatpak->app, flatpak->option) : "";
}

std::vector<CureStep> steps_in(const Examination& examination) {
    const Facts& facts = examination.facts;
    std::vector<CureStep> steps;
    for (const Finding& finding : facts.host.windows ? Findings() : examination.diagnosis.findings)
        for (const Advice& advice : finding.remedy) {
            const CureStep step{advice, finding.summary};
            if (finding.severity == Severity::Note || advice.is_alternative || !may_carry_out(facts, finding, advice))
                continue;
            if (CureStep* same = first_where(steps, [&](const CureStep& s) { return s.title() == step.title(); }))
                same->advice.is_foreseen = same->advice.is_foreseen && advice.is_foreseen;
            else
                steps.push_back(step);
        }
    // Each kind is of no use before those ahead of it.
    const auto rank = [](const CureStep& step) {
        return step.advice.cure_as<InstallPackage>() ? 0
               : step.advice.cure_as<LoadModule>()   ? 1
               : step.advice.cure_as<JoinGroup>()    ? 2
                                                     : 3;
    };
    std::stable_sort(steps.begin(), steps.end(),
                     [&](const CureStep& a, const CureStep& b) { return rank(a) < rank(b); });
    return steps;
}

} // namespace icd
