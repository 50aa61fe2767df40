#include "advice/entries.h"

#include "advice/commands.h"
#include "base/ranges.h"
#include "knowledge/vendors.h"
#include "query/entries.h"

namespace icd {
namespace {

/// Among copies of a driver, the ids change as soon as one is disabled, and the same command would take the next.
const std::string& lasting_handle(const Facts& facts, const Driver& driver) {
    const bool has_twin = any_of(facts.drivers, [&](const Driver& other) {
        return &other != &driver && other.native && product_of(other) == product_of(driver);
    });
    return has_twin ? driver.real_path : driver.id;
}

Advice read_only_advice(const Facts& facts, const EntrySource& source, const Strings& options) {
    const std::string obstacle = format("{} is on a read-only file system", source.path);
    if (source.reading.holds_layers || has(options, "--disable"))
        return {format("{}. Remount it, or change the image that it comes from.", obstacle)};
    return {format("gives this shell a directory of its own, since {}", obstacle),
            isolate_command(facts, has(options, "--driver") ? Strings{options.back()} : Strings())};
}

} // namespace

Advice fix_advice(const Facts& facts, const EntrySource& source, const std::string& what, const Driver* driver,
                  const Strings& options) {
    if (source.state.read_only)
        return read_only_advice(facts, source, options);
    Strings arguments{"fix"};
    if (!facts.host.offline)
        arguments.emplace_back("--write");
    append(arguments, options);
    const bool needs_root = !facts.host.offline && (!source.state.writable || facts.process.caller);
    const bool lost_to_root = driver && needs_root && driver->must_be_named_to_root();
    if (driver && (driver->requested || lost_to_root || driver->access.distrust.has_value()) &&
        !has(options, "--driver"))
        append(arguments, {"--driver", driver->real_path});
    const std::string text = facts.host.offline                 ? "shows the change to make in the image"
                             : needs_root && facts.host.windows ? what + "; run it in an administrator's prompt"
                                                                : what;
    return {text, doctor_command(facts, arguments, needs_root)};
}

Advice disable_advice(const Facts& facts, const Driver& driver) {
    for (const EntrySource& source : facts.sources)
        if (const Entry* entry = first_where(source.entries, [&](const Entry& e) {
                return source.role.editable && e.naming == Entry::Read && is_meant_for(e, driver);
            }))
            return entry->pin != Pin::None
                       ? pin_advice(facts, *entry)
                       : fix_advice(facts, source, format("takes {} out of service; undo brings it back", driver.id),
                                    nullptr, {"--disable", lasting_handle(facts, driver)});
    const Entry* entry = registration_of(facts, driver);
    if (!entry)
        return {"Nothing registers it, so no program is harmed."};
    return {format("Take {} out of {}, which --disable does not edit.", entry->name, source_of(facts, entry)->path)};
}

Advice pin_advice(const Facts& facts, const Entry& entry, const std::string& instead) {
    if (entry.pin == Pin::Immutable)
        return {format("{} is immutable, so fix leaves it; run icd-doctor again after this", entry.name),
                root_command(facts, {"chattr", "-ia"}, {entry.path})};
    return {format("{} is mounted here from elsewhere, so fix leaves it. {}", entry.name,
                   instead.empty() ? "Take that mount out of the container's options." : instead)};
}

} // namespace icd
