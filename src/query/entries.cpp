#include "query/entries.h"

#include "base/ranges.h"
#include "knowledge/loader_rules.h"
#include "knowledge/vendors.h"

namespace icd {

const std::string& architecture_of(const Host& host, const EntrySource& source) {
    return source.reading.architecture.empty() ? host.architecture : source.reading.architecture;
}

const EntrySource* source_of(const Facts& facts, const Entry* entry) {
    return first_where(facts.sources, [&](const EntrySource& source) {
        return any_of(source.entries, [&](const Entry& other) { return &other == entry; });
    });
}

std::vector<const Loader*> readers_of(const Facts& facts, const EntrySource& source) {
    const auto index = static_cast<size_t>(&source - facts.sources.data());
    std::vector<const Loader*> readers;
    for (const Loader& loader : facts.loaders)
        if (has(loader.sources, index) || has(loader.own_sources, index) || has(loader.layer_sources, index))
            readers.push_back(&loader);
    return readers;
}

std::optional<Distrust> distrust_of_sources(const Facts& facts, const std::vector<size_t>& sources) {
    std::optional<Distrust> first;
    const auto note = [&](const std::optional<Distrust>& distrust) { first = first ? first : distrust; };
    for (const size_t index : sources) {
        note(facts.sources[index].distrust);
        for (const Entry& entry : facts.sources[index].entries) {
            if (!entry.is_read_by_some_loader())
                continue;
            note(entry.distrust);
            for (const Target& target : entry.targets)
                note(target.distrust);
        }
    }
    return first;
}

bool is_meant_for(const Entry& entry, const Driver& driver) {
    if (entry.bridge)
        return any_of(entry.bridge->served, [&](const Library& library) { return library.id == driver.library.id; });
    return any_of(entry.targets, [&](const Target& target) {
        return target.library.kind == Library::Driver && target.library.id == driver.library.id;
    });
}

const Entry* registration_of(const Facts& facts, const Driver& driver) {
    const Entry* by_variable = nullptr;
    for (const EntrySource& source : facts.sources) {
        const Entry* found = first_where(source.entries, [&](const Entry& entry) {
            return !source.role.stray && entry.is_read_by_some_loader() && is_meant_for(entry, driver);
        });
        if (found && source.variable.empty())
            return found;
        by_variable = by_variable ? by_variable : found;
    }
    return by_variable;
}

const Vendor* mounted_at_start(const Facts& facts, const std::string& library) {
    return first_where(vendors(), [&](const Vendor& vendor) {
        return facts.host.is_container_image && !library.empty() && vendor.mounted_as == library;
    });
}

const Vendor* awaited_through(const Facts& facts, const Loader& loader, const Entry& entry) {
    return entry.naming == Entry::Read && entry.bytes && !entry.literal.is_binary()
               ? mounted_at_start(facts, name_read_from(*entry.bytes, loader.traits().kind))
               : nullptr;
}

Strings awaited_by(const Facts& facts, const Loader& loader) {
    Strings ids;
    for (const size_t source : loader.sources)
        for (const Entry& entry : facts.sources[source].entries)
            if (const Vendor* vendor = awaited_through(facts, loader, entry))
                add_once(ids, std::string(vendor->id));
    return ids;
}

} // namespace icd
