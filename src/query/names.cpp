#include "query/names.h"

#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/vendors.h"
#include "query/drivers.h"
#include "query/entries.h"

#include <functional>

namespace icd {
namespace {

/// One thing that a name could mean, and the name that would mean only that.
struct Reading {
    Named named;
    std::string clear_name;
};

class Resolver {
public:
    Resolver(const Facts& facts, const std::string& name) : facts_(facts), name_(name) {}

    Named resolve() {
        for (const Driver& driver : facts_.drivers)
            if (same_ignoring_case(driver.id, name_))
                return {{&driver}, {}};
        // The directories that fix edits come first, and x.icd means that file before it means x.icd.disabled.
        for (const bool editable : {true, false})
            if (readings_.empty())
                add_entries([&](const EntrySource& source, const Entry& entry) {
                    return !source.role.stray && source.role.editable == editable && is_file_called(entry, "");
                });
        if (readings_.empty())
            add_entries([&](const EntrySource& source, const Entry& entry) {
                return !source.role.stray && is_file_called(entry, ".disabled");
            });
        if (readings_.empty())
            add_other_readings();
        if (readings_.size() > 1)
            throw UsageError(format("'{}' could mean {}. Name one of those.", name_,
                                    listed(mapped(readings_, [](const Reading& r) { return r.clear_name; }), "or")));
        return readings_.empty() ? Named() : readings_.front().named;
    }

private:
    bool is_name(const std::string& text, const std::string& ending = {}) const {
        return facts_.host.windows ? same_ignoring_case(text, name_ + ending) : text == name_ + ending;
    }

    bool is_file_called(const Entry& entry, const std::string& ending) const {
        return entry.item.exists() && entry.naming != Entry::Backup &&
               (is_name(entry.name, ending) || is_name(entry.path, ending));
    }

    /// Readings that lead to the same drivers are one.
    void add(const Named& named, const std::string& clear_name) {
        Reading* same = first_where(readings_, [&](const Reading& r) { return r.named.drivers == named.drivers; });
        if (!same)
            readings_.push_back({named, clear_name});
        else if (!same->named.entries.empty())
            append(same->named.entries, named.entries);
    }

    void add_entries(const std::function<bool(const EntrySource&, const Entry&)>& fits) {
        for (const EntrySource& source : facts_.sources)
            for (const Entry& entry : source.entries) {
                Named named{{}, {&entry}};
                for (const Target& target : entry.targets)
                    if (const Driver* driver = driver_of(facts_, target.library))
                        add_once(named.drivers, driver);
                if (!fits(source, entry))
                    continue;
                for (const Driver& driver : facts_.drivers)
                    if (entry.bridge && is_meant_for(entry, driver))
                        named.drivers.push_back(&driver);
                // An empty nvidia.icd still stands for NVIDIA's driver.
                for (const Driver& driver : facts_.drivers)
                    if (named.drivers.empty() && entry.name == usual_entry_name(driver) &&
                        !registration_of(facts_, driver))
                        named.drivers.push_back(&driver);
                add(named, entry.path);
            }
    }

    void add_drivers(const std::function<bool(const Driver&)>& fits) {
        const bool native_fits = any_of(facts_.drivers, [&](const Driver& d) { return d.native && fits(d); });
        for (const Driver& driver : facts_.drivers)
            if (fits(driver) && (driver.native || !native_fits))
                add({{&driver}, {}}, format("{} ({})", driver.id, driver.path()));
    }

    bool is_registered_as(const Driver& driver) const {
        return any_of(facts_.sources, [&](const EntrySource& source) {
            return any_of(source.entries, [&](const Entry& entry) {
                return any_of(entry.targets, [&](const Target& target) {
                    return driver_of(facts_, target.library) == &driver && is_library_called(target);
                });
            });
        });
    }

    bool is_library_called(const Target& target) const {
        return is_name(target.name) || is_name(file_name(target.library.path));
    }

    void add_other_readings() {
        add_drivers([&](const Driver& driver) {
            const Strings spellings{driver.path(),         driver.real_path,         driver.names.lasting_name,
                                    driver.library.soname, file_name(driver.path()), file_name(driver.real_path)};
            return any_of(spellings, [&](const std::string& text) { return is_name(text); }) ||
                   is_registered_as(driver);
        });
        add_entries([&](const EntrySource& source, const Entry& entry) {
            const bool names_a_non_driver = any_of(entry.targets, [&](const Target& target) {
                return !driver_of(facts_, target.library) && is_library_called(target) && readings_.empty();
            });
            return !source.role.stray &&
                   (is_file_called(entry, ".icd") || (source.role.editable && names_a_non_driver));
        });
        if (readings_.empty())
            add_entries([&](const EntrySource&, const Entry& entry) {
                return is_file_called(entry, "") || is_file_called(entry, ".icd.disabled");
            });
        if (readings_.empty())
            add_drivers([&](const Driver& driver) { return is_name(usual_entry_name(driver)); });
    }

    const Facts& facts_;
    const std::string& name_;
    std::vector<Reading> readings_;
};

[[noreturn]] void refuse_unknown(const Facts& facts, const std::string& name) {
    const Strings ids = mapped(facts.drivers, [](const Driver& driver) { return driver.id; });
    throw UsageError(format("no driver is called '{}'. {}", name,
                            ids.empty() ? "None was found at all." : format("The drivers here are {}.", listed(ids))));
}

} // namespace

Named resolve_name(const Facts& facts, const std::string& name) {
    return name.empty() ? Named() : Resolver(facts, name).resolve();
}

std::vector<const Driver*> drivers_named(const Facts& facts, const Strings& names) {
    std::vector<const Driver*> drivers;
    for (const std::string& name : names) {
        const Named named = resolve_name(facts, name);
        if (named.drivers.empty())
            refuse_unknown(facts, name);
        for (const Driver* driver : named.drivers)
            add_once(drivers, driver);
    }
    return drivers;
}

Named to_disable(const Facts& facts, const std::string& name) {
    Named named = resolve_name(facts, name);
    erase_where(named.entries, [&](const Entry* entry) { return !source_of(facts, entry)->role.editable; });
    if (named.drivers.empty() && named.entries.empty())
        refuse_unknown(facts, name);
    return named;
}

} // namespace icd
