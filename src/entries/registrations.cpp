// Rules for drivers that work, and that no entry registers where it is needed.

#include "advice/commands.h"
#include "advice/entries.h"
#include "advice/system.h"
#include "advice/variables.h"
#include "base/escape.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "entries/driver_selection.h"
#include "entries/rules.h"
#include "knowledge/loader_rules.h"
#include "query/cygwin.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/loaders.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

std::vector<const Loader*> owners_of(const Facts& facts, size_t source) {
    std::vector<const Loader*> owners;
    for (const Loader& loader : facts.loaders)
        if (has(loader.own_sources, source))
            owners.push_back(&loader);
    return owners;
}

/// conda's loader reads subdirectories too, and what they register is registered.
Served served_with_siblings(const Facts& facts, const EntryVerdict& entries, size_t source) {
    std::vector<size_t> sources{source};
    if (const auto owners = owners_of(facts, source);
        !owners.empty() && facts.sources[source].kind == EntrySource::Directory)
        append(sources, owners.front()->own_sources);
    Served served;
    for (const size_t index : sources)
        if (const auto found = entries.served.find(index); found != entries.served.end())
            served.insert(found->second.begin(), found->second.end());
    return served;
}

/// Where it reads the system's directory through a link, an entry in both would be listed twice.
bool defers_to_a_sibling(const Facts& facts, size_t source) {
    return any_of(owners_of(facts, source), [&](const Loader* loader) {
        return loader->traits().descends && loader->own_sources.front() == source &&
               any_of(loader->own_sources, [&](size_t sibling) {
                   return sibling != source && facts.sources[sibling].role.primary &&
                          facts.sources[sibling].state.writable;
               });
    });
}

/// The variable through which some loader gets the driver, or through which the user meant it to.
const EntrySource* variable_naming(const Facts& facts, const Driver& driver) {
    return first_where(facts.sources, [&](const EntrySource& source) {
        return !source.variable.empty() && !source.role.stray &&
               any_of(source.entries, [&](const Entry& entry) { return is_meant_for(entry, driver); });
    });
}

const EntrySource* other_source_naming(const Facts& facts, const EntrySource& own, const Driver& driver) {
    return first_where(facts.sources, [&](const EntrySource& source) {
        return &source != &own && source.variable.empty() && !source.role.stray &&
               any_of(source.entries,
                      [&](const Entry& entry) { return entry.naming == Entry::Read && is_meant_for(entry, driver); });
    });
}

Severity severity_of_gap(const Facts& facts, size_t source, const Driver& driver) {
    const auto owners = owners_of(facts, source);
    const bool unproven =
        driver.probe.ending == Probe::NotRun && !facts.sources[source].reading.cygwin && any_device_offered(facts);
    const auto loses_it = [&](const Loader* loader) {
        const bool isolated =
            any_of(loader->sources, [&](size_t i) { return facts.sources[i].role.made_by_isolate && i != source; });
        return loader->serves_ordinary_programs() && !isolated && !loader_offers(facts, *loader, driver);
    };
    return error_if(!unproven && (owners.empty() ? !default_loader(facts) : any_of(owners, loses_it)));
}

Finding describe_gap(const Facts& facts, size_t index, const Driver& driver) {
    const EntrySource& source = facts.sources[index];
    const std::string devices = devices_phrase(driver.probe, driver.id);
    const std::string state = driver.probe.works() ? "lists a device" : "is installed";
    const auto owners = owners_of(facts, index);
    const EntrySource* variable = variable_naming(facts, driver);
    const EntrySource* elsewhere = other_source_naming(facts, source, driver);
    Finding finding{Code::DriverUnregistered, severity_of_gap(facts, index, driver), driver,
                    format("{} {}, but has no entry", driver.id, state)};
    const Loader* deaf = first_where(facts.loaders, [&](const Loader& l) {
        const bool heeds_it = any_of(l.sources, [&](size_t i) { return &facts.sources[i] == variable; }) ||
                              any_of(facts.variables, [&](const PathVariable& v) {
                                  return variable && v.name == variable->variable && obeys(l.traits(), v);
                              });
        return variable && has(l.own_sources, index) && !heeds_it && !loader_offers(facts, l, driver);
    });
    if (source.reading.cygwin) {
        finding.summary = format("Cygwin programs cannot see {}", devices);
        finding.details = {
            format("Cygwin's loader never reads the registry, and no entry in {} names the driver:", source.path),
            evidence(driver.path())};
    } else if (elsewhere && !owners.empty()) {
        finding.code = Code::LoaderMissesDriver;
        finding.summary = format("{} does not see {}", owners.front()->path(), devices);
        finding.details = {
            elsewhere->kind == EntrySource::Adapters
                ? "This loader is too old to read the adapters' own keys, where the driver is registered."
                : format("This loader reads {}, and {} is registered in {}.", source.path, driver.id, elsewhere->path)};
    } else if (variable && finding.severity == Severity::Warning &&
               any_of(facts.loaders, [&](const Loader& l) { return loader_offers(facts, l, driver); })) {
        finding.summary = format("{} is visible only because {} names its driver", devices, variable->variable);
        finding.details = {
            format("{} and {} do not inherit {}. Those programs lose the device.",
                   deaf ? format("{} ignores that variable, and services", loader_phrase(*deaf)) : "Services",
                   facts.host.windows ? "administrators' prompts" : "sudo", deaf ? "it" : "that variable")};
    } else {
        finding.details = {format("Nothing in {} names {}, so programs cannot see {}.", source.path, driver.path(),
                                  driver.probe.works() ? devices : "its devices"),
                           variable && deaf ? format("{} names it, but {} does not go by that.", variable->variable,
                                                     loader_phrase(*deaf))
                                            : ""};
    }
    return finding;
}

void register_in(const Facts& facts, Verdict& verdict, size_t index, const Driver& driver) {
    const EntrySource& source = facts.sources[index];
    const Registration registration = registration_for(facts, source, driver);
    const EntrySource* elsewhere = other_source_naming(facts, source, driver);
    const bool repeats_an_adapter =
        source.kind == EntrySource::RegistryKey && elsewhere && elsewhere->kind == EntrySource::Adapters;
    Finding finding = describe_gap(facts, index, driver);
    const std::string path = join_path(source.path, registration.usual_file_name);
    const bool taken =
        any_of(source.entries, [&](const Entry& entry) { return entry.name == registration.usual_file_name; });
    const std::string what = source.kind == EntrySource::RegistryKey ? "adds it to " + source.path
                             : source.reading.cygwin && needs_bridge(driver)
                                 ? "installs the bridge, since the driver fails as Cygwin loads it"
                             : taken ? "gives it an entry"
                                     : "creates " + path;
    finding.remedy = {
        fix_advice(facts, source, what, &driver, repeats_an_adapter ? Strings{"--driver", driver.path()} : Strings())};
    if (elsewhere && !source.state.writable && !source.state.read_only && !source.reading.private_loader.empty())
        finding.remedy.push_back(variable_advice(facts, "OCL_ICD_VENDORS", join_path(elsewhere->path, ""),
                                                 "or, where that tree is not yours to change"));
    if (source.kind == EntrySource::Directory && facts.request.vendors_dir.empty() && !taken) {
        ShellCommand writing = user_command(facts, {"echo", registration.text});
        writing.calls.front().output_file = path;
        append(finding.remedy,
               dockerfile_advice(facts, and_then(user_command(facts, {"mkdir", "-p"}, {source.path}), writing)));
    }
    const bool is_usable = presumed_usable(facts, driver);
    const Repair repair{Repair::Register,
                        index,
                        std::nullopt,
                        {registration},
                        is_usable ? finding.summary : "--driver names " + driver.id};
    if (!is_usable)
        verdict.repairs.push_back(repair);
    else if (driver.requested || (!driver.access.distrust && !repeats_an_adapter))
        verdict.add(finding, repair);
    else
        verdict.add(finding);
}

std::string describe_standing(const Driver& driver) {
    switch (driver.standing) {
    case Driver::Simulator:
        return "it is a simulator";
    case Driver::Virtual:
        return "it belongs to a remote desktop";
    case Driver::Leftover:
        return "no present adapter uses its package";
    case Driver::Companion:
        return "another library of its package is the one to register";
    case Driver::Private:
        return format("it belongs to the environment {}", driver.origin.prefix);
    case Driver::Regular:
        break;
    }
    return {};
}

std::string describe_exclusion(const Driver& driver, const Exclusion& exclusion) {
    switch (exclusion.reason) {
    case Exclusion::Standing:
        return describe_standing(driver);
    case Exclusion::OnlyCygwinCanTry:
        return "only Cygwin can try it";
    case Exclusion::Absurd:
        return format("it {}, which could bring down programs", describe(driver.probe.oddities));
    case Exclusion::Disabled:
        return format("it was disabled, by {}",
                      exclusion.entry->value ? "a non-zero registry value" : exclusion.entry->name);
    case Exclusion::BeingDisabled:
        return "it is being disabled";
    case Exclusion::SecondCopy:
        return format("it is a second copy of {}", exclusion.other->id);
    case Exclusion::AppPackage:
        return "the folder of its app package changes with each update";
    case Exclusion::RivalPackage:
        return "only the registry could tell which of its packages is in use";
    }
    return {};
}

void judge_source(const Facts& facts, Verdict& verdict, const EntryVerdict& entries, size_t index) {
    const EntrySource& source = facts.sources[index];
    // What cannot be read may well register them.
    if (!source.state.listable || any_of(source.entries, [](const Entry& entry) {
            return entry.is_unreadable() || entry.naming == Entry::Opaque;
        }))
        return;
    if (defers_to_a_sibling(facts, index))
        return;
    Served served = served_with_siblings(facts, entries, index);
    std::vector<const Driver*> drivers = mapped(facts.drivers, [](const Driver& driver) { return &driver; });
    std::stable_partition(drivers.begin(), drivers.end(), [](const Driver* driver) { return driver->requested; });
    for (const Driver* driver : drivers) {
        const bool wanted = driver->requested ? driver->native : presumed_usable(facts, *driver);
        if (!wanted || served.count(driver) > 0 || (driver->library.needs_cygwin && !source.reading.cygwin))
            continue;
        // Windows' loader also asks the adapter's kernel driver, as in a virtual machine, and we do not.
        const bool is_known_to_windows =
            source.kind == EntrySource::RegistryKey && !variable_naming(facts, *driver) &&
            any_of(owners_of(facts, index), [&](const Loader* l) { return lists_all_of(l->probe, driver->probe); });
        if (is_known_to_windows && !driver->origin.package.empty())
            continue;
        const auto exclusion = reason_to_leave_out(facts, source, served, *driver);
        if (!exclusion) {
            register_in(facts, verdict, index, *driver);
            served[driver] = nullptr;
        } else if (!registration_of(facts, *driver)) {
            verdict.add(
                {Code::DriverUnregistered,
                 Severity::Note,
                 *driver,
                 format("{} is left unregistered: {}", driver->id, describe_exclusion(*driver, *exclusion)),
                 {},
                 {fix_advice(facts, source, "registers it all the same", nullptr, {"--driver", driver->real_path})}});
        }
    }
}

} // namespace

Verdict judge_registrations(const Facts& facts, const EntryVerdict& entries) {
    Verdict verdict;
    for (size_t index = 0; index < facts.sources.size(); ++index)
        if (facts.sources[index].role.primary)
            judge_source(facts, verdict, entries, index);
    return verdict;
}

} // namespace icd
