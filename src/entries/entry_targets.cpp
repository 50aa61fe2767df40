// The part of an entry's judgement that concerns the libraries that it names.
#include "advice/commands.h"
#include "advice/confinement.h"
#include "base/escape.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "entries/disabling.h"
#include "entries/driver_selection.h"
#include "entries/entry_judge.h"
#include "knowledge/distributions.h"
#include "knowledge/vendors.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/loaders.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

bool looks_like_a_library(const std::string& name) {
    return (is_absolute(name) || (!has_separator(name) && (contains(name, ".so") || contains(lower(name), ".dll")))) &&
           printable(name) == name;
}

std::string what_it_is(const Library& library, const Driver* driver) {
    switch (library.kind) {
    case Library::Loader:
        return library.traits.kind == LoaderTraits::Unknown ? "a replacement for the loader" : "a loader";
    case Library::Layer:
        return "a layer";
    case Library::Damaged:
        return "cut short or damaged";
    case Library::NotALibrary:
        return "not a library";
    default:
        return driver && driver->probe.ending == Probe::NotADriver
                   ? "a library that does not hand out clIcdGetPlatformIDsKHR"
               : library.kind == Library::Driver ? "a driver"
                                                 : "an ordinary library";
    }
}

} // namespace

bool EntryJudge::adopt(const Driver& driver, const Target* as_written) {
    meant_.push_back(&driver);
    if (served_.count(&driver) > 0)
        return false;
    served_[&driver] = &entry_;
    const bool in_service = entry_.naming == Entry::Read && driver_of(facts_, entry_.literal) == &driver;
    if (!in_service && !driver.requested && (driver.probe.is_harmful() || driver.access.distrust.has_value()))
        blockers_.push_back(&driver);
    kept_.push_back(registration_for(facts_, source_, driver));
    // The author's own spelling stays, unless it works only with this process's variables or directory.
    if (as_written && as_written->as_written && !as_written->needs_library_path &&
        looks_like_a_library(as_written->name) && !(source_.reading.cygwin && is_windows_path(as_written->name)))
        kept_.back().text = as_written->name;
    return true;
}

void EntryJudge::keep(const Target& target) {
    const std::string stem = library_stem(file_name(target.name));
    const bool unexpanded = !target.library.is_binary() && target.name.find_first_of("$%") != std::string::npos;
    if (looks_like_a_library(target.name) && !unexpanded)
        kept_.push_back({target.name, stem + (source_.reading.holds_layers ? ".lay" : ".icd"), std::nullopt});
    must_stay_ = must_stay_ || target.distrust.has_value();
}

void EntryJudge::judge_driver(const Target& target, const Driver& driver) {
    if (driver.standing == Driver::Leftover) {
        const Driver* active = successor_of(facts_, source_, served_, entry_, target);
        if (active)
            adopt(*active);
        else
            adopt(driver, &target);
        needs_change_ = needs_change_ || active;
        note(Code::IcdLeftover, Severity::Warning, "names a driver package that is no longer in use",
             {evidence(driver.path()), active ? format("An update replaced it with {}.", active->path())
                                              : "No present adapter uses that package."});
        faults_.back().is_curable = active != nullptr;
        return;
    }
    const bool through_broken_link =
        !driver.names.broken_link.empty() && same_path(target.library.path, driver.names.broken_link);
    const Entry* first = served_.count(&driver) > 0 ? served_[&driver] : nullptr;
    // A value that repeats an adapter's costs nothing, since Windows' loader opens a library once.
    if (first && first->value && first->path.compare(0, source_.path.size(), source_.path) != 0 && entry_.flaws.empty())
        return keep(target);
    if (!adopt(driver, through_broken_link ? nullptr : &target)) {
        needs_change_ = true;
        if (entry_.naming == Entry::Read && first && first != &entry_)
            note(Code::IcdDuplicate, Severity::Warning, format("names the same library as {}", first->name),
                 {format("Both lead to {}.{}", driver.real_path,
                         entry_.value ? "" : " ocl-icd lists such a platform twice.")});
    } else if (target.needs_library_path && source_.role.primary && driver.probe.works()) {
        needs_change_ = true;
        note(Code::IcdTargetMissing, Severity::Warning,
             format("names {}, which only LD_LIBRARY_PATH leads to", target.name),
             {format("Services and sudo do not inherit that variable, so those programs lose {}.",
                     devices_phrase(driver.probe, driver.id))});
    } else if (const Driver* usual = driver_of(facts_, target.usual);
               usual && usual->probe.works() && driver.probe.ending == Probe::Finished && !driver.probe.works()) {
        served_[usual] = &entry_; // The entry is sound: only the variable leads it to this copy.
    } else if (through_broken_link) {
        needs_change_ = true;
        note(Code::IcdMalformed, severity(), format("names a link through which {} does not work", driver.id),
             {format("The driver looks for its parts beside {}, and they are beside {}.", driver.names.broken_link,
                     driver.real_path)});
    }
}

void EntryJudge::judge_missing(const Target& target) {
    const Driver* successor =
        source_.reading.holds_layers ? nullptr : successor_of(facts_, source_, served_, entry_, target);
    const bool adopted = successor && adopt(*successor);
    needs_change_ = needs_change_ || successor;
    if (!successor && target.library.kind == Library::Missing)
        keep(target);
    if (const Vendor* vendor = successor ? nullptr : mounted_at_start(facts_, target.name)) {
        awaits_its_driver_ = true;
        if (entry_.flaws.empty() && !entry_.closed)
            note_lasting(Code::IcdTargetMissing, Severity::Note,
                         format("is ready for {}, which its container runtime mounts at the start", vendor->title), {},
                         {"Start the container with compute or all in NVIDIA_DRIVER_CAPABILITIES. An image's files do "
                          "not show that variable."});
        return;
    }
    // For its author it may well lead to a driver, and be the only record of where that is.
    if (!successor && target.library.kind == Library::Missing && target.varies && entry_.targets.size() == 1) {
        must_stay_ = unresolved_ = true;
        return;
    }
    if (target.library.kind == Library::Directory || (!looks_like_a_library(target.name) && !entry_.flaws.empty()))
        return;
    if (!successor && !looks_like_a_library(target.name)) {
        needs_change_ = true;
        return note(Code::IcdMalformed, severity(), "holds no library's name",
                    {evidence(quoted_bytes(entry_.bytes.value_or(entry_.name)))});
    }
    const std::string where = has_separator(target.name) ? "does not exist" : "is not where the dynamic linker looks";
    if (!successor && starts_with(file_name(target.name), "libOpenCL.so")) {
        return note_lasting(
            Code::IcdTargetMissing, Severity::Warning, format("names {}, which {}", target.name, where),
            {"Loaders skip the entry. That is a loader's name, so the file would most likely add no device."},
            {"Remove the entry, or leave it: it does no harm as it stands."});
    }
    const std::string outcome =
        adopted || (successor && served_[successor] == &entry_)
            ? format("The driver is at {}. Programs lose {}.", successor->path(),
                     devices_phrase(successor->probe, "whatever it offers"))
        : successor ? format("{} already registers {}.",
                             served_[successor] ? served_[successor]->name : "Another entry", successor->id)
                    : "No such driver is installed. Loaders skip the entry, and shared images carry such entries on "
                      "purpose, so it stays.";
    note(Code::IcdTargetMissing, adopted ? severity() : Severity::Warning,
         format("names {}, which {}", target.name, where), {outcome});
    faults_.back().is_curable = successor != nullptr;
    const Distribution* distribution = find_distribution(facts_.host.distribution);
    if (const auto owner = facts_.owners.find(entry_.path); distribution && !distribution->manager.purger.empty() &&
                                                            owner != facts_.owners.end() && owner->second.was_removed)
        faults_.back().finding.remedy.push_back(
            {"that package was removed, and left this entry",
             root_command(facts_, words(distribution->manager.purger), {owner->second.package})});
}

void EntryJudge::judge_impostor(const Target& target) {
    const Library& library = target.library;
    const bool damaged = library.kind == Library::Damaged;
    const Driver* successor =
        source_.reading.holds_layers ? nullptr : successor_of(facts_, source_, served_, entry_, target);
    if (successor)
        adopt(*successor);
    // A truncated library can kill the dynamic linker; one that does not is left for its package to mend.
    const bool kills =
        damaged && any_of(readers_of(facts_, source_), [](const Loader* loader) { return loader->probe.died(); });
    verdict_.explains_loader_death = verdict_.explains_loader_death || kills;
    if (damaged && !successor && !kills)
        keep(target);
    else
        needs_change_ = true;
    note(library.kind == Library::Loader ? Code::IcdNamesLoader : Code::IcdNotADriver,
         error_if(kills || (damaged && !any_device_offered(facts_)), severity()),
         format("names {}, which is {}{}", file_name(library.path), what_it_is(library, driver_of(facts_, library)),
                damaged                           ? ""
                : source_.reading.holds_layers    ? ", not a layer"
                : library.kind == Library::Loader ? ", not a driver"
                                                  : ""),
         {evidence(library.path), kills ? "Loading it kills every OpenCL program." : effect_on_loaders(),
          successor ? format("The real driver is {}.", successor->path()) : ""});
    faults_.back().is_curable = !damaged || successor || kills;
    if (damaged)
        faults_.back().finding.remedy.push_back({format(facts_.host.windows ? "Reinstall the driver that brought {}."
                                                                            : "Reinstall the package that holds {}.",
                                                        library.path)});
}

void EntryJudge::judge_foreign(const Target& target) {
    keep(target);
    const bool native_works = any_of(
        facts_.drivers, [&](const Driver& d) { return presumed_usable(facts_, d) && d.standing != Driver::Simulator; });
    note_lasting(
        Code::WrongArchitecture, error_if(!native_works && !source_.reading.holds_layers, Severity::Note),
        format("names a library for {}, which {} programs skip", target.library.architecture, facts_.host.architecture),
        {evidence(target.library.path)},
        {format("The entry serves {} programs, and stays. Others need the {} build of this driver.",
                target.library.architecture, facts_.host.architecture)});
}

void EntryJudge::judge_target(const Target& target) {
    const Library& library = target.library;
    const Driver* driver = source_.reading.holds_layers ? nullptr : driver_of(facts_, library);
    const std::string& architecture = architecture_of(facts_.host, source_);
    if (driver && entry_.naming == Entry::Ignored && served_.count(driver) == 0 && is_kept_off(facts_, *driver))
        return;
    if (library.is_binary() && library.kind != Library::Loader && library.architecture != architecture) {
        judge_foreign(target);
    } else if (driver && driver->probe.ending != Probe::NotADriver) {
        judge_driver(target, *driver);
    } else if (library.kind == Library::Missing || library.kind == Library::Directory) {
        judge_missing(target);
    } else if (const Confinement& own = facts_.hardware.confinement;
               library.kind == Library::Denied && !target.closed && !own.label.empty()) {
        keep(target);
        note_lasting(Code::IcdUnreadable, Severity::Error,
                     format("names {}, which {} refuses", library.path, label_phrase(own.label, own.is_apparmor)),
                     {"Its mode lets everyone read it."},
                     label_advice(facts_, own.label, own.is_apparmor, library.path).front());
    } else if (library.kind == Library::Denied) {
        keep(target);
        note_lasting(
            Code::IcdUnreadable, Severity::Error,
            format("names {}, which the user {} cannot read", library.path, facts_.process.user.name),
            {target.closed ? format("{} has mode {:04o}.", target.closed->path, target.closed->mode & 07777) : ""},
            {"if nothing there is private",
             root_command(facts_, {"chmod", "a+rX"}, {target.closed ? target.closed->path : library.path})});
    } else if (source_.reading.holds_layers && library.kind == Library::Layer) {
        keep(target);
    } else {
        judge_impostor(target);
    }
}

/// Where it names several drivers, a harmful one must not keep the others from their entries.
void EntryJudge::drop_harmful_names() {
    std::vector<Registration> sound = kept_;
    erase_where(sound, [&](const Registration& r) {
        return r.driver && has(blockers_, &facts_.drivers[*r.driver]) && facts_.drivers[*r.driver].probe.is_harmful();
    });
    if (!any_of(sound, [](const Registration& r) { return r.driver.has_value(); }))
        return;
    kept_ = sound;
    erase_where(blockers_, [](const Driver* driver) { return driver->probe.is_harmful(); });
}

} // namespace icd
