#include "entries/disabling.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/vendors.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/names.h"

namespace icd {
namespace {

/// A choice goes by the stem, so that it outlives an upgrade that moves the library.
bool has_stem_of(const std::string& name, const Driver& driver) {
    return library_stem(file_name(name)) == library_stem(file_name(driver.real_path));
}

} // namespace

bool was_meant_for(const Entry& entry, const Driver& driver) {
    return is_meant_for(entry, driver) || any_of(entry.targets, [&](const Target& target) {
               return target.library.kind == Library::Missing && has_stem_of(target.name, driver);
           });
}

const Entry* disabling_entry(const Facts& facts, const Driver& driver) {
    const auto disables_it = [&](const Entry& entry) {
        if (ends_with(entry.alias_of, ".icd")) // Only a second name for another entry.
            return false;
        if ((entry.naming == Entry::Read || entry.naming == Entry::Disabled) && comments_out(entry, driver))
            return true;
        if (entry.naming != Entry::Disabled && (entry.naming != Entry::Read || !entry.is_switched_off()))
            return false;
        if (entry.targets.empty())
            return entry.alias_of.empty() && starts_with(entry.name, usual_entry_name(driver));
        return was_meant_for(entry, driver) || any_of(entry.targets, [&](const Target& target) {
                   const Driver* named = driver_of(facts, target.library);
                   return named && product_of(*named) == product_of(driver) && !registration_of(facts, driver);
               });
    };
    for (const EntrySource& source : facts.sources)
        if (const Entry* entry = source.role.stray ? nullptr : first_where(source.entries, disables_it))
            return entry;
    return nullptr;
}

bool is_to_be_disabled(const Facts& facts, const Driver& driver) {
    return any_of(facts.request.disable, [&](const std::string& name) {
        return any_of(resolve_name(facts, name).drivers, [&](const Driver* named) {
            return named == &driver || (is_copy_of(*named, driver) && !registration_of(facts, driver));
        });
    });
}

bool is_kept_off(const Facts& facts, const Driver& driver) {
    return !driver.requested && (disabling_entry(facts, driver) || is_to_be_disabled(facts, driver));
}

bool comments_out(const Entry& entry, const Driver& driver) {
    return any_of(entry.commented_out, [&](const std::string& name) { return has_stem_of(name, driver); }) &&
           !any_of(entry.targets, [&](const Target& target) { return has_stem_of(target.name, driver); });
}

bool asked_to_disable(const Facts& facts, const Entry& entry, const std::string& name) {
    const Named named = to_disable(facts, name);
    if (named.entries.empty())
        return !entry.bridge &&
               any_of(named.drivers, [&](const Driver* driver) { return is_meant_for(entry, *driver); });
    return any_of(named.entries, [&](const Entry* other) {
        return other == &entry || (entry.alias_of == other->name && parent_of(entry.path) == parent_of(other->path));
    });
}

} // namespace icd
