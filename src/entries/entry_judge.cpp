#include "entries/entry_judge.h"

#include "advice/entries.h"
#include "base/escape.h"
#include "base/ranges.h"
#include "knowledge/loader_rules.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/loaders.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

Advice advice_for_adapter() {
    return {"Reinstall this adapter's display driver. Its registry key belongs to Windows, and is never edited."};
}

std::string_view describe(Reaction reaction) {
    switch (reaction) {
    case Reaction::Ignores:
        return "ignores it";
    case Reaction::Skips:
        return "skips it without a word";
    case Reaction::Loads:
        return "tolerates it";
    case Reaction::Stalls:
        return "reads it whole into memory";
    case Reaction::Hangs:
        return "hangs on it";
    case Reaction::Crashes:
        return "crashes on it";
    }
    return {};
}

} // namespace

EntryJudge::EntryJudge(const Facts& facts, EntryVerdict& verdict, size_t source, size_t entry)
    : verdict_(verdict), facts_(facts), source_index_(source), entry_index_(entry), source_(facts_.sources[source]),
      entry_(source_.entries[entry]), served_(verdict.served[source]) {}

std::string EntryJudge::label() const {
    return source_.kind == EntrySource::Adapters ? format("the {} of {}", source_.path, entry_.name)
           : entry_.value                        ? "a registry value"
                                                 : entry_.name;
}

void EntryJudge::note(Code code, Severity severity, const std::string& summary, const Details& details) {
    faults_.push_back({{code, severity, entry_, format("{} {}", label(), summary), details}, true});
}

void EntryJudge::note_lasting(Code code, Severity severity, const std::string& summary, const Details& details,
                              const Advice& advice) {
    note(code, severity, summary, details);
    faults_.back().is_curable = false;
    faults_.back().finding.remedy = {source_.kind == EntrySource::Adapters ? advice_for_adapter() : advice};
}

Severity EntryJudge::severity() const {
    return error_if(any_of(facts_.loaders, [&](const Loader& loader) {
        if (!loader.serves_ordinary_programs() ||
            (!has(loader.sources, source_index_) && !has(loader.layer_sources, source_index_)))
            return false;
        const Reaction reaction = reaction_to(loader.library, source_, entry_);
        // What the loader was seen to do outranks the rules.
        const bool harmed =
            loader.probe.ending == Probe::NotRun ? is_harmful(reaction) : loader.probe.died() && is_harmful(reaction);
        const bool hides_later_values =
            entry_.value && source_.kind == EntrySource::RegistryKey && entry_.value->data.size() > 4 &&
            any_of(facts_.drivers, [&](const Driver& d) {
                return d.probe.works() && served_.count(&d) > 0 && !loader_offers(facts_, loader, d);
            });
        const bool misses_mounted = awaits_its_driver_ && !awaited_through(facts_, loader, entry_);
        return harmed || hides_later_values || misses_mounted || any_of(meant_, [&](const Driver* driver) {
                   return presumed_usable(facts_, *driver) && !loader_offers(facts_, loader, *driver) &&
                          (reaction != Reaction::Loads || driver_of(facts_, entry_.literal) != driver ||
                           !driver->names.broken_link.empty());
               });
    }));
}

std::string EntryJudge::effect_on_loaders() const {
    Strings effects;
    bool is_tolerated = false;
    for (const Loader* loader : readers_of(facts_, source_)) {
        const Reaction reaction = reaction_to(loader->library, source_, entry_);
        is_tolerated = is_tolerated || reaction == Reaction::Loads;
        add_once(effects, format("{} {}", loader_phrase(*loader), describe(reaction)));
    }
    Library khronos;
    khronos.architecture = facts_.host.architecture;
    khronos.traits.kind = LoaderTraits::Khronos;
    const Reaction elsewhere =
        entry_.value || source_.reading.cygwin ? Reaction::Ignores : reaction_to(khronos, source_, entry_);
    const bool only_ocl_icd =
        !any_of(readers_of(facts_, source_), [](const Loader* l) { return l->traits().kind != LoaderTraits::OclIcd; });
    if (only_ocl_icd && (elsewhere == Reaction::Hangs || (elsewhere == Reaction::Skips && is_tolerated)))
        effects.push_back(
            format("the Khronos and NVIDIA loaders would {} it", elsewhere == Reaction::Hangs ? "hang on" : "skip"));
    return effects.empty() ? "" : format("In {}, {}.", source_.path, join(effects, "; "));
}

std::string EntryJudge::what_programs_lose() const {
    const Loader* loader = default_loader(facts_);
    const auto* lost = first_where(meant_, [&](const Driver* driver) {
        return presumed_usable(facts_, *driver) && !(loader && loader_offers(facts_, *loader, *driver));
    });
    const Driver* driver = lost ? *lost : meant_.empty() ? nullptr : meant_.front();
    return driver ? format(" Programs lose {}.", devices_phrase(driver->probe, driver->id)) : "";
}

void EntryJudge::judge_text() {
    if (entry_.flaws.empty())
        return;
    needs_change_ = true;
    const std::string shown = entry_.value                                   ? quoted_bytes(entry_.name)
                              : !entry_.link_target.empty() && !entry_.bytes ? "-> " + entry_.link_target
                              : entry_.bytes && !entry_.bytes->empty()       ? quoted_bytes(*entry_.bytes)
                              : entry_.file.size > largest_entry             ? byte_size(entry_.file.size)
                                                                             : "";
    const Severity level = severity();
    note(Code::IcdMalformed, level, "has " + describe(entry_.flaws),
         {evidence(shown), trim(effect_on_loaders() + (level == Severity::Error ? what_programs_lose() : ""))});
    std::rotate(faults_.begin(), faults_.end() - 1, faults_.end());
}

void EntryJudge::judge_name() {
    const bool useful =
        awaits_its_driver_ || any_of(kept_, [&](const Registration& r) {
            return r.driver ? presumed_usable(facts_, facts_.drivers[*r.driver]) : source_.reading.holds_layers;
        });
    const bool repeats = kept_.empty() && !meant_.empty();
    const bool read_by_some = entry_.naming == Entry::SuffixOnly;
    faults_.clear(); // Its content harms nobody while it is not read.
    needs_change_ = useful || repeats || read_by_some;
    note(Code::IcdIgnored, needs_change_ ? severity() : Severity::Note,
         read_by_some ? "has a name that ocl-icd does not read" : "has a name that no loader reads",
         {format("In {}, an entry's name must end in {}, in lower case.{}", source_.path,
                 source_.reading.holds_layers ? ".lay" : ".icd", useful ? what_programs_lose() : "")});
    for (const Driver* driver : meant_)
        if (!needs_change_ && served_[driver] == &entry_)
            served_.erase(driver);
}

void EntryJudge::judge_mode() {
    if (entry_.value || (!entry_.closed && !entry_.is_unreadable()))
        return;
    needs_change_ = true;
    const ClosedPath closed = entry_.closed.value_or(ClosedPath{entry_.path, entry_.file.mode});
    note(Code::IcdUnreadable, Severity::Error, entry_.closed ? "cannot be read by ordinary users" : "cannot be read",
         {format("{} Loaders skip what they cannot open, so a driver may work for root alone.",
                 entry_.file.exists() ? format("{} has mode {:04o}.", closed.path, closed.mode & 07777)
                                      : "It lies in, or leads into, a closed folder.")});
}

Advice EntryJudge::advice_for(const Repair& repair) const {
    const Driver* first = !kept_.empty() && kept_.front().driver ? &facts_.drivers[*kept_.front().driver] : nullptr;
    const Driver* driver = blockers_.empty() ? first : blockers_.front();
    if (source_.kind == EntrySource::Adapters)
        return advice_for_adapter();
    if (entry_.pin != Pin::None && source_.role.editable)
        return pin_advice(
            facts_, entry_,
            kept_.empty() ? "" : format("Make the file that is mounted hold the one line {}.", kept_.front().text));
    if (must_stay_ && unresolved_)
        return {
            format("Put the library's full path in {}. As written, it leads nowhere from this shell, so fix leaves it.",
                   entry_.path)};
    if (must_stay_ && driver && driver->probe.is_harmful())
        return {format("Mend {} first: it {}, and would take every program with it.", driver->id,
                       driver->probe.died() ? describe_death(driver->probe) : describe(driver->probe.oddities))};
    if (!source_.role.editable || (must_stay_ && !driver)) {
        const std::string why =
            source_.variable.empty()
                ? ""
                : format(" fix does not edit a directory that only {} points at.", source_.variable);
        return {repair.action != Repair::Rewrite ? format("Remove {}.{}", entry_.path, why)
                : kept_.empty()                  ? format("Make {} readable.{}", entry_.path, why)
                                                 : format("Make it a plain {} file of one line, {}.{}",
                                         source_.reading.holds_layers ? ".lay" : ".icd", kept_.front().text, why)};
    }
    const std::string what = repair.action == Repair::SetAside ? "sets it aside"
                             : repair.action == Repair::Disable
                                 ? "renames it *.disabled, and keeps its driver out of service"
                             : kept_.size() > 1 ? "gives each name an entry of its own"
                                                : "corrects it";
    return fix_advice(facts_, source_, what, driver);
}

void EntryJudge::conclude() {
    drop_harmful_names();
    must_stay_ = must_stay_ || !blockers_.empty();
    const bool fatal = any_of(readers_of(facts_, source_),
                              [&](const Loader* l) { return is_harmful(reaction_to(l->library, source_, entry_)); });
    const bool set_aside = (kept_.empty() && !entry_.is_unreadable()) || (must_stay_ && fatal);
    const Fault* cured = first_where(faults_, [](const Fault& fault) { return fault.is_curable; });
    const Repair::Action removal = entry_.is_switched_off() && !entry_.value ? Repair::Disable : Repair::SetAside;
    const Repair repair{set_aside ? removal : Repair::Rewrite, source_index_, entry_index_,
                        set_aside ? std::vector<Registration>() : kept_,
                        faults_.empty() ? format("{} is asked for", label())
                                        : (cured ? *cured : faults_.front()).finding.summary};
    must_stay_ = must_stay_ && !fatal;
    const bool is_repaired = needs_change_ && source_.role.editable && !must_stay_ && entry_.pin == Pin::None;
    if (is_repaired)
        verdict_.repairs.push_back(repair);
    for (auto& [finding, is_curable] : faults_) {
        if (is_curable && needs_change_)
            finding.remedy.push_back(advice_for(repair));
        else if (finding.remedy.empty())
            finding.remedy = {source_.kind == EntrySource::Adapters
                                  ? advice_for_adapter()
                                  : Advice{"Install the driver, or remove the entry if nothing needs it."}};
        if (is_repaired && (is_curable || set_aside))
            finding.repairs = {repair};
        verdict_.add(finding);
    }
}

void EntryJudge::judge() {
    for (const Target& target : entry_.targets)
        judge_target(target);
    if (entry_.naming == Entry::Disabled) {
        faults_.clear();
        needs_change_ = true;
    } else if (entry_.naming == Entry::Read) {
        judge_text();
        judge_mode();
    } else {
        judge_name();
        if (entry_.naming == Entry::SuffixOnly)
            judge_text();
    }
    conclude();
}

} // namespace icd
