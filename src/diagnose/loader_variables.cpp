// Rules for the variables that steer a loader.

#include "advice/commands.h"
#include "advice/variables.h"
#include "base/escape.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "diagnose/rules.h"
#include "knowledge/loader_rules.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/loaders.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

const PathVariable* variable_followed(const Facts& facts, const Loader& loader) {
    return first_where(facts.variables, [&](const PathVariable& variable) { return obeys(loader.traits(), variable); });
}

std::vector<const Driver*> hidden_from(const Facts& facts, const Loader& loader) {
    std::vector<const Driver*> hidden = loaded_from(facts, loader, loader.own_sources);
    const std::vector<const Driver*> loaded = loaded_from(facts, loader, loader.sources);
    erase_where(hidden, [&](const Driver* driver) {
        const bool lost_anyway = loader.without_variables && !lists_all_of(*loader.without_variables, driver->probe);
        return !driver->probe.works() || has(loaded, driver) || lost_anyway;
    });
    return hidden;
}

Advice unset_advice(const Facts& facts, const std::string& name) {
    return variable_advice(facts, name, std::nullopt);
}

Advice isolate_advice(const Facts& facts, const std::vector<const Driver*>& drivers) {
    Strings names;
    for (const Driver* driver : drivers)
        add_once(names, driver->origin.found_by.is_usual() ? driver->id : driver->real_path);
    return {"or gather the drivers in one directory", isolate_command(facts, names)};
}

std::vector<Advice> correction_of(const Facts& facts, const PathVariable& variable) {
    const auto set_to = [&](const std::string& directory) {
        return variable_advice(facts, variable.name, join_path(directory, ""));
    };
    if (variable.names == PathVariable::Directory || variable.meant.size() == 1)
        return {set_to(variable.meant.empty() ? variable.value : variable.meant.front())};
    if (variable.meant.empty() && !variable.source)
        return {unset_advice(facts, variable.name)};
    std::vector<const Driver*> drivers;
    for (const Entry& entry : variable.source ? facts.sources[*variable.source].entries : std::vector<Entry>())
        if (const Driver* driver = driver_of(facts, entry.literal))
            drivers.push_back(driver);
    return {unset_advice(facts, variable.name), isolate_advice(facts, drivers)};
}

Finding describe_invalid(const Facts& facts, const PathVariable& variable,
                         const std::vector<const Loader*>& objecting) {
    const bool loses = any_of(objecting, [&](const Loader* loader) {
        return loader->serves_ordinary_programs() && any_of(facts.drivers, [&](const Driver& driver) {
                   const bool meant =
                       registration_of(facts, driver) || (!variable.meant.empty() && !any_device_offered(facts));
                   return driver.probe.works() && meant && !loader_offers(facts, *loader, driver);
               });
    });
    Strings who;
    for (const Loader* loader : objecting)
        add_once(who, loader_phrase(*loader));
    const VariableFault unusable =
        why_unusable(objecting.front()->traits(), variable).value_or(VariableFault::NamesNothing);
    const std::string fault =
        variable.flaws.empty() ? std::string(describe(unusable)) : "has " + describe(variable.flaws);
    return {Code::EnvInvalid,
            error_if(loses),
            {Subject::Variable, variable.name},
            format("{} {}", variable.name, fault),
            {evidence(format("{}={}", variable.name, quoted_bytes(variable.value))),
             format("With it, {} read{} no entries at all, not even the usual ones.", listed(who),
                    who.size() == 1 ? "s" : "")},
            correction_of(facts, variable)};
}

void judge_hiding(const Facts& facts, Verdict& verdict, const PathVariable& variable, const Loader& loader) {
    const std::vector<const Driver*> hidden = hidden_from(facts, loader);
    if (hidden.empty())
        return;
    const bool isolated = facts.sources[*variable.source].role.made_by_isolate;
    std::vector<const Driver*> all = loaded_from(facts, loader, loader.sources);
    erase_where(all, [](const Driver* driver) { return !driver->probe.works(); });
    const auto has_gpu = [](const Driver* driver) { return driver->probe.offers_a_gpu(); };
    // Choosing among drivers is the variable's purpose. Being left with nothing, or without the GPU, is hardly chosen.
    const bool mistake =
        all.empty() || (any_of(hidden, has_gpu) && !any_of(all, has_gpu) && variable.names == PathVariable::Directory);
    Finding finding{
        Code::EnvHidesDrivers,
        isolated ? Severity::Note : error_if(loader.serves_ordinary_programs() && mistake),
        {Subject::Variable, variable.name},
        format("{} hides {}{}", variable.name, ids_phrase(hidden), isolated ? ", as isolate intended" : "")};
    finding.details = {evidence(format("{}={}", variable.name, variable.value)),
                       format("It replaces {}; it does not add to it.{}",
                              facts.sources[loader.own_sources.front()].path,
                              loader.without_variables ? format(" Without it, {} lists {}.", loader_phrase(loader),
                                                                devices_phrase(*loader.without_variables, "no device"))
                                                       : "")};
    finding.remedy = {unset_advice(facts, variable.name)};
    if (!all.empty()) {
        append(all, hidden);
        finding.remedy.push_back(isolate_advice(facts, all));
    }
    verdict.add(finding);
}

void judge_path_variable(const Facts& facts, Verdict& verdict, const PathVariable& variable) {
    std::vector<const Loader*> objecting;
    for (const Loader& loader : facts.loaders) {
        if (variable_followed(facts, loader) != &variable)
            continue;
        if (!why_unusable(loader.traits(), variable))
            judge_hiding(facts, verdict, variable, loader);
        else
            objecting.push_back(&loader);
    }
    if (!objecting.empty())
        verdict.add(describe_invalid(facts, variable, objecting));
    const bool obeyed = any_of(facts.loaders, [&](const Loader& loader) { return obeys(loader.traits(), variable); });
    if (!obeyed && !variable.value.empty() && !facts.loaders.empty())
        verdict.add({Code::EnvInvalid,
                     Severity::Warning,
                     {Subject::Variable, variable.name},
                     format("{} has no effect here", variable.name),
                     {facts.host.windows ? "Windows' own loader goes by the registry, and ignores it."
                                         : "Only ocl-icd reads it. The other loaders take OCL_ICD_VENDORS."},
                     {unset_advice(facts, variable.name)}});
}

const Library& library_of(const Entry& item) {
    return item.targets.empty() ? item.literal : item.targets.front().library;
}

bool is_faulty(const EntrySource& list, const Entry& item) {
    return !item.flaws.empty() ||
           library_of(item).kind != (list.reading.holds_layers ? Library::Layer : Library::Driver);
}

std::string describe_fault(const EntrySource& list, const Entry& item) {
    const Library& library = library_of(item);
    if (!item.flaws.empty())
        return "has " + describe(item.flaws);
    return format("names {}, which {}", item.name,
                  library.kind == Library::Missing  ? "does not exist"
                  : library.kind == Library::Loader ? "is a loader"
                  : list.reading.holds_layers       ? "is no layer"
                                                    : "is no driver");
}

void judge_list(const Facts& facts, Verdict& verdict, size_t index) {
    const EntrySource& list = facts.sources[index];
    Strings faults;
    Strings corrected;
    bool harms = false;
    bool futile = false;
    for (const Entry& item : list.entries) {
        if (is_faulty(list, item))
            add_once(faults, describe_fault(list, item));
        for (const Loader& loader : facts.loaders) {
            const bool reads = has(loader.sources, index) || has(loader.layer_sources, index);
            const bool lost = any_of(facts.drivers, [&](const Driver& d) {
                return is_meant_for(item, d) && d.probe.works() && !loader_offers(facts, loader, d);
            });
            harms = harms || (loader.serves_ordinary_programs() && reads && is_faulty(list, item) &&
                              (lost || (loader.probe.died() && is_fatal(reaction_to(loader.library, list, item)))));
            futile = futile || (loader.is_default && !reads && lost);
        }
        for (const Target& target : item.targets)
            if (target.library.kind == (list.reading.holds_layers ? Library::Layer : Library::Driver))
                add_once(corrected, target.name);
    }
    const bool has_empty_item =
        any_of(list.entries, [](const Entry& item) { return has(item.flaws, Flaw::EmptyItem); });
    const Detail shown =
        evidence(format("{}={}", list.variable, quoted_bytes(facts.process.variable(list.variable).value_or(""))));
    if (!faults.empty())
        verdict.add(
            {Code::EnvInvalid,
             error_if(harms),
             {Subject::Variable, list.variable},
             format("{} {}", list.variable, listed(faults)),
             {shown,
              has_empty_item && !facts.host.windows ? "An empty item hangs the Khronos and NVIDIA loaders." : ""},
             {variable_advice(
                 facts, list.variable,
                 corrected.empty()
                     ? std::nullopt
                     : std::optional(join(corrected, facts.host.windows && !list.reading.cygwin ? ";" : ":")))}});
    else if (futile)
        verdict.add(
            {Code::EnvInvalid,
             Severity::Warning,
             {Subject::Variable, list.variable},
             format("the default loader ignores {}", list.variable),
             {shown, facts.host.windows ? "Windows' loader ignores it in an elevated prompt."
                                        : "Only the Khronos and NVIDIA loaders read it. ocl-icd needs an entry."},
             {{"Register the driver instead, or select it with isolate."}}});
}

} // namespace

Verdict judge_loader_variables(const Facts& facts) {
    Verdict verdict;
    for (const PathVariable& variable : facts.variables)
        judge_path_variable(facts, verdict, variable);
    for (size_t index = 0; index < facts.sources.size(); ++index)
        if (const EntrySource& source = facts.sources[index];
            source.kind == EntrySource::List && (source.reading.holds_layers || source.variable == "OCL_ICD_FILENAMES"))
            judge_list(facts, verdict, index);
    const Loader* loader = default_loader(facts);
    const auto chosen = facts.process.variable("OCL_ICD_DEFAULT_PLATFORM");
    if (loader && chosen && loader->traits().kind == LoaderTraits::OclIcd && loader->probe.works() &&
        !chosen->empty() && parse_number(*chosen).value_or(UINT64_MAX) >= loader->probe.platforms.size())
        verdict.add({Code::EnvInvalid,
                     Severity::Warning,
                     {Subject::Variable, "OCL_ICD_DEFAULT_PLATFORM"},
                     "OCL_ICD_DEFAULT_PLATFORM is no platform's index",
                     {format("It is {}, and they count from 0 to {}. Programs that name no platform fail.",
                             quoted_bytes(*chosen), loader->probe.platforms.size() - 1)},
                     {unset_advice(facts, "OCL_ICD_DEFAULT_PLATFORM")}});
    return verdict;
}

} // namespace icd
