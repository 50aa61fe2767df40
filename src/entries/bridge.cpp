// Rules for the bridge: whether a copy is sound, and which drivers are to reach Cygwin through it.
#include "advice/entries.h"
#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "entries/disabling.h"
#include "entries/driver_selection.h"
#include "entries/rules.h"
#include "formats/bridge_settings.h"
#include "query/cygwin.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

using Drivers = std::vector<const Driver*>;

bool is_direct_entry_for(const Entry& entry, const Driver& driver) {
    return !entry.bridge && entry.naming == Entry::Read && is_meant_for(entry, driver);
}

std::optional<Finding> judge_copy(const Facts& facts, const EntrySource& source, const Entry& entry,
                                  const Bridge& bridge) {
    Finding finding{Code::BridgeOutdated,
                    Severity::Warning,
                    entry,
                    "",
                    {evidence(bridge.path)},
                    {fix_advice(facts, source, "installs a current bridge in its place")}};
    if (!bridge.edition || entry.literal.kind != Library::Bridge) {
        finding.code = !bridge.edition ? Code::IcdTargetMissing : Code::IcdMalformed;
        finding.severity = error_if(!bridge.served.empty());
        finding.summary = !bridge.edition ? format("{} names a bridge that is missing or damaged", entry.name)
                                          : format("{} has {}", entry.name, describe(entry.flaws));
        finding.details.emplace_back("Cygwin programs lose the drivers behind it.");
    } else if (bridge.edition < current_bridge_edition()) {
        finding.summary = "Cygwin's bridge is from an older icd-doctor";
    } else {
        return std::nullopt;
    }
    return finding;
}

Finding describe_failing_entry(const Facts& facts, const EntrySource& source, const Driver& driver) {
    const Probe& probe = find_experiment(driver.experiments, setting::as_cygwin)->probe;
    return {Code::DependencyMissing,
            Severity::Error,
            driver,
            format("{} works for Windows programs, but not as Cygwin loads it", driver.id),
            {"Cygwin does not look beside a DLL for the DLLs that it needs, and spells the DLL's path its own way.",
             evidence(how_listing_ended(probe))},
            {fix_advice(facts, source, "replaces its entry by the bridge, which loads it as Windows does")}};
}

Drivers drivers_to_bridge(const Facts& facts, size_t index, const std::vector<Repair>& repairs) {
    const EntrySource& source = facts.sources[index];
    const std::vector<Library> active = active_on_windows(facts);
    Drivers drivers;
    for (const Driver& driver : facts.drivers) {
        const bool gets_an_entry =
            any_of(source.entries, [&](const Entry& e) { return is_direct_entry_for(e, driver); }) ||
            any_of(repairs, [&](const Repair& repair) {
                return repair.source == index && repair.puts_in_service() &&
                       any_of(repair.registrations,
                              [&](const Registration& r) { return r.driver == index_of(facts, driver); });
            });
        const bool is_active = any_of(active, [&](const Library& library) { return library.id == driver.library.id; });
        // An adapter that is switched off today should work once it is on.
        const bool is_only_idle = driver.probe.ending == Probe::Finished && !driver.probe.works() &&
                                  !reason_to_leave_out(facts, source, {}, driver);
        const bool is_asked_for = facts.request.bridge && is_active && (gets_an_entry || is_only_idle);
        if (!is_to_be_disabled(facts, driver) &&
            (bridge_entry_for(source, driver) || is_asked_for || (gets_an_entry && needs_bridge(driver))))
            drivers.push_back(&driver);
    }
    return drivers;
}

/// With a direct entry beside the bridge, Cygwin's loader would list a platform twice.
void drop_direct_entries(const Facts& facts, size_t index, const Drivers& bridged, std::vector<Repair>& repairs) {
    for (Repair& repair : repairs) {
        if (repair.source != index || !repair.puts_in_service() || repair.registrations.empty())
            continue;
        erase_where(repair.registrations,
                    [&](const Registration& r) { return r.driver && has(bridged, &facts.drivers[*r.driver]); });
        if (repair.registrations.empty())
            repair.action = Repair::SetAside;
    }
    erase_where(repairs, [](const Repair& repair) { return repair.action == Repair::SetAside && !repair.entry; });
    const std::vector<Entry>& entries = facts.sources[index].entries;
    for (size_t i = 0; i < entries.size(); ++i)
        if (any_of(bridged, [&](const Driver* driver) { return is_direct_entry_for(entries[i], *driver); }) &&
            !any_of(repairs, [&](const Repair& repair) { return repair.source == index && repair.entry == i; }))
            repairs.push_back(
                {Repair::SetAside, index, i, {}, format("the bridge takes the place of {}", entries[i].name)});
}

/// The bridge's settings can be replaced, and this entry keeps the choice.
void remember_disabling(const Facts& facts, size_t index, const Driver& driver, std::vector<Repair>& repairs) {
    const EntrySource& source = facts.sources[index];
    if (!any_of(source.entries, [&](const Entry& entry) { return is_direct_entry_for(entry, driver); }) &&
        !disabling_entry(facts, driver))
        repairs.push_back({Repair::Disable,
                           index,
                           std::nullopt,
                           {registration_for(facts, source, driver)},
                           "--disable names " + driver.id});
}

void judge_source(const Facts& facts, size_t index, Verdict& verdict) {
    const EntrySource& source = facts.sources[index];
    Repair repair{Repair::Bridge, index, std::nullopt, {}, ""};
    Findings findings;
    for (size_t i = 0; i < source.entries.size(); ++i) {
        const Entry& entry = source.entries[i];
        if (!entry.bridge || entry.naming != Entry::Read)
            continue;
        if (entry.read_failure ||
            any_of(verdict.repairs, [&](const Repair& r) { return r.source == index && r.entry == i; }))
            return;
        if (repair.entry) {
            const std::string summary = format("{} names a second bridge", entry.name);
            verdict.add({Code::IcdDuplicate,
                         Severity::Warning,
                         entry,
                         summary,
                         {"ocl-icd lists its platforms twice."},
                         {fix_advice(facts, source, "sets it aside")}},
                        {Repair::SetAside, index, i, {}, summary});
            continue;
        }
        repair.entry = i;
        if (const auto finding = judge_copy(facts, source, entry, *entry.bridge))
            findings.push_back(*finding);
    }
    const Drivers bridged = drivers_to_bridge(facts, index, verdict.repairs);
    bool must_change = !findings.empty();
    for (const Driver& driver : facts.drivers) {
        const bool is_served = bridge_entry_for(source, driver) != nullptr;
        must_change = must_change || is_served != has(bridged, &driver);
        if (is_served && !has(bridged, &driver))
            remember_disabling(facts, index, driver, verdict.repairs);
        if (!is_served && needs_bridge(driver) && has(bridged, &driver) &&
            any_of(source.entries, [&](const Entry& e) { return is_direct_entry_for(e, driver); }))
            findings.push_back(describe_failing_entry(facts, source, driver));
    }
    drop_direct_entries(facts, index, bridged, verdict.repairs);
    if (!must_change)
        return;
    repair.registrations =
        mapped(bridged, [&](const Driver* driver) { return registration_for(facts, source, *driver); });
    repair.reason =
        format("the bridge is to give Cygwin programs {}", bridged.empty() ? "no driver" : ids_phrase(bridged));
    verdict.repairs.push_back(repair);
    for (Finding& finding : findings) {
        finding.repairs = {repair};
        verdict.add(finding);
    }
}

} // namespace

Verdict judge_bridges(const Facts& facts, const std::vector<Repair>& repairs) {
    const auto takes_one = [](const EntrySource& source) { return source.bridge_place && source.role.primary; };
    if (facts.request.bridge && !any_of(facts.sources, takes_one))
        throw UsageError("--bridge is for a running Windows that has Cygwin's loader (its package is libOpenCL1).");
    Verdict verdict;
    verdict.repairs = repairs;
    for (size_t index = 0; index < facts.sources.size(); ++index)
        if (takes_one(facts.sources[index]))
            judge_source(facts, index, verdict);
    return verdict;
}

} // namespace icd
