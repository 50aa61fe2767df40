#include "repair/apply_repairs.h"

#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "discover/discover.h"
#include "knowledge/loader_rules.h"
#include "os/files.h"
#include "os/process.h"
#include "os/read_failures.h"
#include "os/system.h"
#include "query/entries.h"
#include "repair/edits.h"
#include "repair/journal.h"
#include "repair/plan.h"
#include "repair/safety_checks.h"

namespace icd {
namespace {

std::vector<Repair> permitted_repairs(const Examination& examination, Strings& remarks) {
    if (const EntrySource* source = source_in_the_way(examination))
        throw PermissionDenied(format(
            source->state.read_only ? "{} is on a read-only file system" : "no permission to change {}", source->path));
    std::vector<Repair> repairs = examination.diagnosis.repairs;
    erase_where(repairs, [&](const Repair& repair) {
        const EntrySource& source = examination.facts.sources[repair.source];
        if (!source.state.writable)
            add_once(remarks, format("{} was left alone, {}.", source.path,
                                     source.state.read_only ? "being read-only" : "for want of permission"));
        return !source.state.writable;
    });
    return repairs;
}

void leave_out(const Facts& facts, const std::vector<Veto>& vetoes, std::vector<Repair>& repairs, FixOutcome& outcome) {
    for (Repair& repair : repairs) {
        const size_t count = repair.registrations.size();
        erase_where(repair.registrations, [&](const Registration& registration) {
            return repair.puts_in_service() &&
                   any_of(vetoes, [&](const Veto& veto) { return veto.covers(registration); });
        });
        if (count == 0 || !repair.registrations.empty())
            continue;
        // An entry that hangs loaders must go even if it cannot be corrected.
        const EntrySource& source = facts.sources[repair.source];
        const bool fatal = repair.entry && any_of(readers_of(facts, source), [&](const Loader* l) {
                               return is_fatal(reaction_to(l->library, source, source.entries[*repair.entry]));
                           });
        repair.action = fatal ? Repair::SetAside : Repair::Register;
        outcome.held_back.push_back(repair);
    }
    erase_where(repairs,
                [](const Repair& repair) { return repair.action == Repair::Register && repair.registrations.empty(); });
    append(outcome.vetoes, vetoes);
}

/// Cygwin's loader cannot be loaded from outside, but its own clinfo can ask it.
void ask_cygwins_clinfo(const Facts& facts, const Plan& plan, Strings& remarks) {
    for (const Loader& loader : facts.loaders) {
        if (!loader.cygwin ||
            !any_of(plan, [&](const Change& change) { return has(loader.own_sources, change.repair.source); }))
            continue;
        const auto names_a_package = [&](const Registration& r) {
            return r.driver && !facts.drivers[*r.driver].origin.package.empty();
        };
        if (any_of(plan, [&](const Change& change) {
                return has(loader.own_sources, change.repair.source) && change.repair.action != Repair::Bridge &&
                       change.repair.puts_in_service() && any_of(change.repair.registrations, names_a_package);
            }))
            add_once(remarks, "A driver update moves its DriverStore folder. Run fix --write again after one, or use "
                              "fix --write --bridge, which outlives updates.");
        const std::string clinfo = os::from_windows_path(join_path(parent_of(loader.path()), "clinfo.exe"));
        if (!loader.probe.restraint)
            continue;
        if (!os::status(clinfo).exists() || loader.distrust.has_value()) {
            remarks.push_back(format("Cygwin's loader was not run. To confirm, run clinfo -l in the shell of {}.",
                                     loader.cygwin->root));
            continue;
        }
        const os::Termination end = os::run_captured({{clinfo, "-l"}, {}}, facts.request.timeout);
        Strings platforms = words(end.output, "\r\n");
        erase_where(platforms,
                    [](const std::string& line) { return !starts_with(line, "Platform #") || !contains(line, ": "); });
        platforms = mapped(platforms, [](const std::string& line) { return line.substr(line.find(": ") + 2); });
        remarks.push_back(
            end.how != os::Termination::Exited || end.status != 0
                ? format("Cygwin's clinfo failed; if it worked before, run undo --write.")
                : format("Cygwin's clinfo lists {}.", platforms.empty() ? "no platform" : listed(platforms)));
    }
}

/// Takes the repair with this edit off the list.
void give_up_on(const Plan& plan, const EditRefused& refusal, std::vector<Repair>& repairs, FixOutcome& outcome) {
    size_t edits_so_far = 0;
    const Change& refused =
        *first_where(plan, [&](const Change& change) { return (edits_so_far += change.edits.size()) > refusal.index; });
    outcome.refusals.push_back({refused.repair, edits_of(plan)[refusal.index].path(), refusal.what()});
    outcome.held_back.push_back(refused.repair);
    repairs.erase(std::find(repairs.begin(), repairs.end(), refused.repair));
}

/// Makes all the edits that the system allows.
Plan begin_what_is_possible(const Facts& facts, std::vector<Repair>& repairs, const std::string& run, Journal& journal,
                            FixOutcome& outcome) {
    for (;;) {
        Plan plan = make_plan(facts, repairs);
        try {
            if (!plan.empty())
                journal.begin(edits_of(plan), run);
            return plan;
        } catch (const EditRefused& refusal) {
            give_up_on(plan, refusal, repairs, outcome);
        }
    }
}

/// Makes the repairs, and keeps them only if they did no harm. Returns what to leave out of another attempt.
std::vector<Veto> attempt(const Facts& facts, std::vector<Repair>& repairs, const FixHooks& hooks, Journal& journal,
                          FixOutcome& outcome) {
    const os::InterruptsDeferred deferred;
    const Plan plan = begin_what_is_possible(facts, repairs, hooks.run, journal, outcome);
    if (plan.empty())
        return {};
    try {
        Examination after = hooks.examine();
        const Strings lost = devices_lost(facts, after.facts, repairs);
        const Verification proof = lost.empty() ? prove_gains(facts, after.facts, repairs) : Verification();
        std::vector<Veto> vetoes = lost.empty() ? vetoes_from(facts, after.facts, repairs, proof)
                                                : vetoes_for_loss(facts, after.facts, repairs, lost);
        if (lost.empty() && vetoes.empty()) {
            ask_cygwins_clinfo(facts, plan, outcome.remarks);
            os::throw_if_interrupted();
            journal.commit();
            hooks.on_change(
                format("{} made; undo --write reverses that.", counted(plan.size(), "repair was", "repairs were")));
            outcome.after = std::move(after);
            outcome.made = plan;
            outcome.proof = proof;
            return {};
        }
        if (vetoes.empty()) {
            outcome.rollback = {edits_of(plan).back().path(), lost, !drivers_added(facts, repairs).empty()};
            append(outcome.held_back, repairs);
        }
        journal.abandon();
        return vetoes;
    } catch (...) {
        journal.abandon();
        throw;
    }
}

Strings folders_with_temporary_files(const Facts& facts) {
    Strings paths;
    for (const EntrySource& source : facts.sources)
        if (source.state.has_temporary_file && source.role.editable && source.state.writable)
            paths.push_back(source.real_path);
    return paths;
}

/// Returns whether another run had the journal first.
bool take_turn(Journal& journal, double seconds, const std::function<void()>& on_wait) try {
    bool waited = false;
    journal.lock(seconds, [&] {
        waited = true;
        on_wait();
    });
    return waited;
} catch (const Failure& failure) {
    throw Failure(format("{}\nThe journal, which undo needs, goes there. Name another place for it with --state-dir.",
                         failure.what()));
}

} // namespace

const EntrySource* source_in_the_way(const Examination& examination) {
    const Facts& facts = examination.facts;
    const EntrySource* closed = nullptr;
    bool any_open = false;
    for (const Repair& repair : examination.diagnosis.repairs) {
        const EntrySource& source = facts.sources[repair.source];
        if (source.state.writable)
            any_open = true;
        else if (any_of(readers_of(facts, source),
                        [](const Loader* loader) { return loader->serves_ordinary_programs(); }))
            return &source;
        else
            closed = &source;
    }
    // A user may mend their own loader's directory though the system's is beyond them.
    return any_open ? nullptr : closed;
}

FixOutcome apply_repairs(const Examination& first, const FixHooks& hooks) {
    FixOutcome outcome{.before = first.facts, .after = first};
    const std::vector<Edit> foreseen = edits_of(make_plan(first.facts, permitted_repairs(first, outcome.remarks)));
    Journal journal(first.facts.request.state_dir, cygwin_installations(first.facts.request));
    if (foreseen.empty() && folders_with_temporary_files(first.facts).empty() &&
        (!journal.exists() || journal.last().value_or(Record{true, {}, {}}).finished))
        return outcome;

    const bool waited = take_turn(journal, patience_for(first.facts.request), hooks.on_wait);
    for (const std::string& folder : folders_with_temporary_files(first.facts))
        os::remove_temporary_files(folder);
    const bool recovered = journal.recover();
    if (recovered) {
        outcome.remarks.emplace_back("An earlier run was cut short. What it had changed was reversed first.");
        hooks.on_change(outcome.remarks.back());
    }
    const auto is_current = [&] { return foreseen.empty() || is_ready_for(foreseen.front()); };
    if (waited || recovered || !os::if_readable(is_current).value_or(false))
        outcome.after = hooks.examine();

    const Examination before = outcome.after;
    outcome.before = before.facts;
    std::vector<Repair> repairs = permitted_repairs(before, outcome.remarks);
    std::vector<Veto> vetoes = try_repairs(before.facts, repairs);
    do {
        leave_out(before.facts, vetoes, repairs, outcome);
        vetoes = attempt(before.facts, repairs, hooks, journal, outcome);
    } while (!vetoes.empty());
    return outcome;
}

} // namespace icd
