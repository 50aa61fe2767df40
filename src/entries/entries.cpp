// Rules for each source as a whole. They hand its entries, one by one, to entry_judge.cpp.

#include "query/entries.h"
#include "advice/commands.h"
#include "advice/entries.h"
#include "advice/system.h"
#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "entries/disabling.h"
#include "entries/driver_selection.h"
#include "entries/entry_judge.h"
#include "entries/rules.h"
#include "query/drivers.h"
#include "query/loaders.h"
#include "query/names.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

#include <numeric>

namespace icd {
namespace {

/// Sound entries claim their drivers first, so that the linked, flawed or unpackaged one of a pair is the one to go.
std::vector<size_t> order_of_claims(const Facts& facts, const EntrySource& source) {
    const auto rank = [&](const Entry& entry) {
        const Driver* driver = entry.targets.empty() ? nullptr : driver_of(facts, entry.targets.front().library);
        const bool names_its_driver = any_of(entry.targets, [&](const Target& target) {
            const Driver* named = driver_of(facts, target.library);
            return named && named->standing != Driver::Leftover;
        });
        const bool usual_name = driver && entry.name == registration_for(facts, source, *driver).usual_file_name;
        return std::tuple(!entry.bridge, !entry.is_read_by_some_loader() && entry.naming != Entry::Ignored,
                          !names_its_driver, entry.naming != Entry::Read, entry.naming != Entry::SuffixOnly,
                          !entry.alias_of.empty(), !entry.packaged, !entry.flaws.empty(), !usual_name,
                          entry.name.size(), entry.name);
    };
    const auto ranks = mapped(source.entries, rank);
    std::vector<size_t> order(source.entries.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](size_t a, size_t b) { return ranks[a] < ranks[b]; });
    return order;
}

void judge_directory(const Facts& facts, EntryVerdict& verdict, size_t index) {
    const EntrySource& source = facts.sources[index];
    if (source.state.closed.empty() && (source.state.listable || source.kind != EntrySource::Directory))
        return;
    if (const auto& failure = source.state.read_failure) {
        verdict.reported_failures.insert(failure->path);
        verdict.explains_loader_death = verdict.explains_loader_death || failure->is_silent_mount();
        return verdict.add({Code::IcdUnreadable,
                            Severity::Error,
                            {Subject::File, source.path},
                            format("{} could not be read", source.path),
                            {format("The reason: {}.", describe(*failure))},
                            {read_failure_advice(*failure)}});
    }
    const std::string path = source.state.closed.empty() ? source.path : source.state.closed.front().path;
    if (!source.state.dangling_link.empty() ||
        (source.state.info.exists() && source.state.info.kind != FileKind::Directory))
        return verdict.add({Code::IcdMalformed,
                            Severity::Error,
                            {Subject::File, path},
                            source.state.dangling_link.empty()
                                ? format("{} is a file, and should be a directory", path)
                                : format("{} is a link to {}, which does not exist", path, source.state.dangling_link),
                            {"Loaders find no entry there."},
                            {{"then run icd-doctor again", root_command(facts, {"mv"}, {path, path + ".old"})}}});
    Finding finding{
        Code::IcdUnreadable, Severity::Error, {Subject::File, path}, format("ordinary users cannot read {}", path)};
    finding.details = {format(
        "{}Their programs find no driver there.",
        source.state.closed.empty() ? "" : format("Its mode is {:04o}. ", source.state.closed.front().mode & 07777))};
    if (source.role.editable && !source.state.closed.empty()) {
        finding.remedy = {fix_advice(facts, source, "opens it to everyone")};
        return verdict.add(finding, {Repair::OpenDirectory, index, std::nullopt, {}, finding.summary});
    }
    finding.remedy = {{"", root_command(facts, {"chmod", "a+rx"}, {path})}};
    verdict.add(finding);
}

bool is_repaired(const Facts& facts, const Verdict& verdict, size_t source, const std::string& name) {
    return any_of(verdict.repairs, [&](const Repair& repair) {
        return repair.source == source && repair.entry && facts.sources[source].entries[*repair.entry].name == name;
    });
}

/// Whether it is only the file behind a link that loaders read, and that no repair touches.
bool backs_a_link(const Facts& facts, const Verdict& verdict, size_t source, const Entry& entry) {
    return entry.naming != Entry::Read && any_of(facts.sources[source].entries, [&](const Entry& link) {
               return link.naming == Entry::Read && link.alias_of == entry.name &&
                      !is_repaired(facts, verdict, source, link.name);
           });
}

/// Such a link would be left dangling, or would repeat the corrected entry.
void set_aside_links_to_repaired_entries(const Facts& facts, EntryVerdict& verdict, size_t source) {
    const std::vector<Entry>& entries = facts.sources[source].entries;
    for (size_t i = 0; i < entries.size(); ++i)
        if (const Entry& link = entries[i]; link.naming == Entry::Read && !link.alias_of.empty() &&
                                            is_repaired(facts, verdict, source, link.alias_of) &&
                                            !is_repaired(facts, verdict, source, link.name))
            verdict.repairs.push_back(
                {Repair::SetAside, source, i, {}, format("{} is only a link to {}", link.name, link.alias_of)});
}

/// An error is no evidence of what the entry holds or names, so it is left exactly as it is.
void judge_read_failure(const Facts& facts, EntryVerdict& verdict, size_t source_index, const Entry& entry,
                        const ReadFailure& failure) {
    const EntrySource& source = facts.sources[source_index];
    for (const Target& target : entry.targets)
        if (const Driver* driver = driver_of(facts, target.library))
            verdict.served[source_index].emplace(driver, &entry);
    if (entry.naming != Entry::Read)
        return;
    const bool hangs = failure.is_silent_mount();
    verdict.reported_failures.insert(failure.path);
    verdict.explains_loader_death = verdict.explains_loader_death || hangs;
    Finding finding{Code::IcdUnreadable,
                    error_if(any_of(readers_of(facts, source),
                                    [](const Loader* loader) { return loader->serves_ordinary_programs(); })),
                    entry,
                    format("{} could not be examined: {}", entry.name, describe(failure)),
                    {format("{} fix leaves it as it is.", hangs ? "Every OpenCL program waits for that mount."
                                                                : "Loaders skip what they cannot read.")},
                    {read_failure_advice(failure)}};
    if (hangs && source.role.editable && entry.bytes)
        finding.remedy.push_back(
            fix_advice(facts, source, "meanwhile, takes it out of service", nullptr, {"--disable", entry.path}));
    verdict.add(finding);
}

void judge_entry(const Facts& facts, EntryVerdict& verdict, size_t source_index, size_t entry_index) {
    const EntrySource& source = facts.sources[source_index];
    const Entry& entry = source.entries[entry_index];
    const Driver* driver = entry.targets.empty() ? nullptr : driver_of(facts, entry.targets.front().library);
    const bool unserved = driver && verdict.served[source_index].count(driver) == 0;
    Strings names = facts.request.disable;
    erase_where(names, [&](const std::string& name) {
        return !source.role.editable || entry.naming == Entry::Backup || !asked_to_disable(facts, entry, name);
    });

    if (!names.empty() && entry.naming != Entry::Disabled && entry.pin != Pin::None) {
        verdict.add({Code::RepairRefused,
                     Severity::Error,
                     entry,
                     format("{} cannot be disabled", entry.name),
                     {},
                     {pin_advice(facts, entry)}});
    } else if (!names.empty() && entry.naming != Entry::Disabled) {
        // The other drivers in a file of several get entries of their own, as unregistered.
        verdict.repairs.push_back(
            {Repair::Disable, source_index, entry_index, {}, format("--disable names {}", names.front())});
    } else if (entry.read_failure) {
        judge_read_failure(facts, verdict, source_index, entry, *entry.read_failure);
    } else if (entry.naming == Entry::Opaque) {
        verdict.add({Code::NotExamined, Severity::Note, entry,
                     format("{} is a Cygwin shortcut, which only Cygwin itself can follow", entry.name)});
    } else if (entry.bridge) { // It has rules of its own.
        for (const Driver& served : facts.drivers)
            if (entry.naming == Entry::Read && is_meant_for(entry, served))
                verdict.served[source_index].emplace(&served, &entry);
    } else if (entry.naming == Entry::Backup) {
        if (unserved && presumed_usable(facts, *driver))
            verdict.add(
                {Code::IcdIgnored, Severity::Note, entry, format("{} is a backup, which no loader reads", entry.name)});
    } else if ((entry.naming != Entry::Disabled || (unserved && driver->requested)) &&
               !backs_a_link(facts, verdict, source_index, entry)) {
        EntryJudge(facts, verdict, source_index, entry_index).judge();
    }
}

/// A driver without an entry gets a disabled one, so that a later fix leaves it out.
void remember_disabling(const Facts& facts, EntryVerdict& verdict, const std::string& name, const Driver& driver) {
    if (driver.requested)
        throw UsageError(format("--disable and --driver both name {}.", driver.id));
    const auto has_entry = [&](const EntrySource& source) {
        return source.role.editable && any_of(source.entries, [&](const Entry& entry) {
                   return entry.naming != Entry::Backup && is_meant_for(entry, driver);
               });
    };
    if (any_of(facts.sources, has_entry))
        return;
    if (const Entry* entry = registration_of(facts, driver))
        throw UsageError(format("--disable {}: it is registered by {}, which icd-doctor never edits.", name,
                                entry->path == entry->name ? "a variable" : entry->path));
    for (size_t index = 0; index < facts.sources.size(); ++index)
        if (facts.sources[index].role.primary)
            verdict.repairs.push_back({Repair::Disable,
                                       index,
                                       std::nullopt,
                                       {registration_for(facts, facts.sources[index], driver)},
                                       "--disable names " + driver.id});
}

/// A repair that drops a comment must not bring back the driver in it.
void remember_commented_drivers(const Facts& facts, EntryVerdict& verdict, size_t index) {
    const EntrySource& source = facts.sources[index];
    for (const Driver& driver : facts.drivers) {
        const Repair* dropping = first_where(verdict.repairs, [&](const Repair& repair) {
            return repair.source == index && repair.entry && repair.action != Repair::Disable &&
                   source.entries[*repair.entry].naming == Entry::Read &&
                   comments_out(source.entries[*repair.entry], driver);
        });
        if (dropping && driver.native && !driver.requested && !registration_of(facts, driver))
            verdict.repairs.push_back(
                {Repair::Disable,
                 index,
                 std::nullopt,
                 {registration_for(facts, source, driver)},
                 format("{} is commented out in {}", driver.id, source.entries[*dropping->entry].name)});
    }
}

/// What the adapters register need not be in the Vendors key, unless the loader is too old to read them.
void inherit_from_adapters(const Facts& facts, EntryVerdict& verdict, size_t index) {
    const EntrySource& key = facts.sources[index];
    if (key.kind != EntrySource::RegistryKey || any_of(readers_of(facts, key), [](const Loader* l) {
            return l->is_default && !l->traits().reads_adapters && l->probe.platforms.empty();
        }))
        return;
    for (size_t i = 0; i < index; ++i)
        if (facts.sources[i].kind == EntrySource::Adapters &&
            facts.sources[i].reading.architecture == key.reading.architecture)
            verdict.served[index] = verdict.served[i];
    // A loader that reads adapters may still miss their software components.
    for (const Driver& driver : facts.drivers)
        if (driver.requested && any_of(readers_of(facts, key), [&](const Loader* l) {
                return l->probe.ending == Probe::Finished && !loader_offers(facts, *l, driver);
            }))
            verdict.served[index].erase(&driver);
}

/// Adapters of one make name the same library, and that is no duplicate.
void judge_adapters(const Facts& facts, EntryVerdict& verdict, size_t index) {
    Served all;
    for (size_t i = 0; i < facts.sources[index].entries.size(); ++i) {
        const Entry& entry = facts.sources[index].entries[i];
        verdict.served[index].clear();
        EntryJudge(facts, verdict, index, i).judge();
        if (const Driver* driver = driver_of(facts, entry.literal))
            all[driver] = &entry;
    }
    verdict.served[index] = all;
}

} // namespace

EntryVerdict judge_entries(const Facts& facts) {
    EntryVerdict verdict;

    for (size_t index = 0; index < facts.sources.size(); ++index) {
        const EntrySource& source = facts.sources[index];
        const bool one_file =
            source.kind == EntrySource::List && !source.entries.empty() && source.entries.front().item.exists();
        if (source.kind == EntrySource::Adapters)
            judge_adapters(facts, verdict, index);
        if (source.role.stray || source.kind == EntrySource::Adapters ||
            (source.kind == EntrySource::List && !one_file))
            continue;
        judge_directory(facts, verdict, index);
        inherit_from_adapters(facts, verdict, index);
        for (const size_t entry : order_of_claims(facts, source))
            judge_entry(facts, verdict, index, entry);
        set_aside_links_to_repaired_entries(facts, verdict, index);
        remember_commented_drivers(facts, verdict, index);
    }
    for (const std::string& name : facts.request.disable)
        for (const Driver* driver : to_disable(facts, name).drivers)
            remember_disabling(facts, verdict, name, *driver);
    return verdict;
}

} // namespace icd
