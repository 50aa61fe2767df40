#include "entries/driver_selection.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "entries/disabling.h"
#include "knowledge/vendors.h"
#include "query/drivers.h"
#include "query/entries.h"

#include <functional>

namespace icd {
namespace {

/// An entry that has yet to be judged names it outright.
bool will_be_served(const Facts& facts, const EntrySource& source, const Driver& driver) {
    const auto will_serve_it = [&](const Entry& entry) {
        return is_meant_for(entry, driver) &&
               (entry.is_read_by_some_loader() ||
                (entry.naming == Entry::Ignored && !disabling_entry(facts, driver))) &&
               !any_of(facts.request.disable,
                       [&](const std::string& name) { return asked_to_disable(facts, entry, name); });
    };
    return driver.standing != Driver::Leftover && !is_to_be_disabled(facts, driver) &&
           any_of(source.entries, will_serve_it);
}

} // namespace

std::optional<Exclusion> reason_to_leave_out(const Facts& facts, const EntrySource& source, const Served& served,
                                             const Driver& driver) {
    if (driver.requested)
        return std::nullopt;
    if (driver.standing != Driver::Regular &&
        !(driver.standing == Driver::Private && is_within(source.path, driver.origin.prefix)))
        return Exclusion{Exclusion::Standing};
    if (driver.library.needs_cygwin && driver.probe.ending == Probe::NotRun)
        return Exclusion{Exclusion::OnlyCygwinCanTry};
    if (source.reading.cygwin && !vendor_of(driver).windows_app_package.empty())
        return Exclusion{Exclusion::AppPackage};
    if (!driver.probe.oddities.empty())
        return Exclusion{Exclusion::Absurd};
    if (const Entry* entry = disabling_entry(facts, driver))
        return Exclusion{Exclusion::Disabled, entry};
    if (is_to_be_disabled(facts, driver))
        return Exclusion{Exclusion::BeingDisabled};
    for (const auto& [other, entry] : served)
        if (is_copy_of(driver, *other) && presumed_usable(facts, *other))
            return Exclusion{Exclusion::SecondCopy, nullptr, other};
    const bool rival_package =
        facts.host.offline && !driver.origin.package.empty() &&
        any_of(facts.drivers, [&](const Driver& other) { return other.native && is_copy_of(driver, other); });
    return rival_package ? std::optional(Exclusion{Exclusion::RivalPackage}) : std::nullopt;
}

const Driver* successor_of(const Facts& facts, const EntrySource& source, const Served& served, const Entry& entry,
                           const Target& target) {
    const std::string name = file_name(target.library.path);
    const Library::Kind kind = target.library.kind;
    const std::string folder = kind == Library::Directory ? target.library.path : parent_of(target.library.path);
    const Vendor* by_library = vendor_of_library(name);
    const Vendor* by_entry = by_library || entry.value ? nullptr : vendor_of_entry(entry.name);
    const auto is_near = [&](const Driver& d) {
        if (kind == Library::Directory)
            return is_within(d.path(), folder) || is_within(d.real_path, folder);
        // A neighbour may be what the author meant by a sound library, but a damaged one was the driver itself.
        const Vendor* named = by_library ? by_library : by_entry;
        return kind != Library::Missing && kind != Library::Damaged && kind != Library::NotALibrary &&
               (!named || !d.vendor || d.vendor == named) &&
               !any_of(source.entries, [&](const Entry& e) { return is_meant_for(e, d); }) &&
               same_path(parent_of(d.path()), folder);
    };
    struct Clue {
        std::function<bool(const Driver&)> fits;
        bool must_be_unique;
    };
    const std::vector<Clue> clues{
        {[&](const Driver& d) {
             return library_stem(file_name(d.real_path)) == library_stem(name) && kind != Library::Loader;
         },
         false},
        {[&](const Driver& d) { return by_library && d.vendor == by_library; }, false},
        {is_near, true},
        {[&](const Driver& d) {
             return by_entry ? d.vendor == by_entry : !by_library && product_of(d) == split(entry.name, '.').front();
         },
         false},
    };
    const auto is_eligible = [&](const Driver& driver) {
        return served.count(&driver) > 0 || will_be_served(facts, source, driver) ||
               driver.standing == Driver::Simulator || !reason_to_leave_out(facts, source, {}, driver);
    };
    const std::string& architecture = architecture_of(facts.host, source);
    for (const Clue& clue : clues) {
        std::vector<const Driver*> fitting;
        for (const Driver& driver : facts.drivers)
            if (driver.library.architecture == architecture && driver.probe.ending != Probe::NotADriver &&
                !(driver.library.id == target.library.id) && clue.fits(driver) && is_eligible(driver))
                fitting.push_back(&driver);
        const auto rank = [&](const Driver* d) {
            return std::tuple(served.count(d) == 0, !d->requested, !presumed_usable(facts, *d));
        };
        if (fitting.size() == 1 || (!fitting.empty() && !clue.must_be_unique))
            return *std::min_element(fitting.begin(), fitting.end(),
                                     [&](const Driver* a, const Driver* b) { return rank(a) < rank(b); });
    }
    return nullptr;
}

Registration registration_for(const Facts& facts, const EntrySource& source, const Driver& driver) {
    // A private loader's RPATH could turn a bare name into its own copy of the driver.
    const bool shadowed = !source.reading.private_loader.empty() && !has_separator(driver.names.lasting_name) &&
                          any_of(facts.drivers, [&](const Driver& other) {
                              return &other != &driver && other.library.soname == driver.library.soname;
                          });
    const std::string name = shadowed ? driver.real_path : driver.names.lasting_name;
    return {source.reading.cygwin ? source.reading.cygwin->to_posix(name) : name, usual_entry_name(driver),
            index_of(facts, driver)};
}

} // namespace icd
