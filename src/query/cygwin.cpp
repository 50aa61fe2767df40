#include "query/cygwin.h"

#include "base/ranges.h"
#include "knowledge/loader_rules.h"
#include "query/entries.h"
#include "query/loaders.h"

namespace icd {

const Loader* cygwin_loader(const Facts& facts) {
    return first_where(facts.loaders, [](const Loader& loader) { return loader.cygwin.has_value(); });
}

const Entry* bridge_entry_for(const EntrySource& source, const Driver& driver) {
    return first_where(source.entries, [&](const Entry& entry) {
        return entry.bridge && entry.naming == Entry::Read && is_meant_for(entry, driver);
    });
}

bool needs_bridge(const Driver& driver) {
    const Experiment* as_cygwin = find_experiment(driver.experiments, setting::as_cygwin);
    return as_cygwin && !lists_all_of(as_cygwin->probe, driver.probe);
}

std::vector<Library> active_on_windows(const Facts& facts) {
    Library loader;
    loader.architecture = facts.host.architecture;
    std::vector<Library> active;
    for (const EntrySource& source : facts.sources)
        for (const Entry& entry : source.entries) {
            const bool is_app_package = entry.value && entry.value->name.empty();
            if (entry.value && !is_app_package && source.reading.architecture == loader.architecture &&
                !source.reading.holds_layers && entry.literal.kind == Library::Driver &&
                reaction_to(loader, source, entry) == Reaction::Loads)
                active.push_back(entry.literal);
        }
    return active;
}

} // namespace icd
