// The rule for a driver that somebody disabled, and that an installer has registered again.
#include "advice/commands.h"
#include "advice/entries.h"
#include "base/ranges.h"
#include "entries/disabling.h"
#include "entries/rules.h"
#include "query/drivers.h"

namespace icd {
namespace {

/// One of two entries for a driver may have been disabled on purpose, and then the other is the older.
bool undoes(const Entry& live, const Entry& disabled) {
    const bool has_the_old_name = starts_with(disabled.name, live.name);
    return live.value || has_the_old_name || live.item.changed > disabled.item.changed;
}

Finding describe_return(const Facts& facts, const Driver& driver, const Entry& live, const Entry& disabled) {
    const Advice accept =
        disabled.value ? Advice{format("To keep it in service, remove the value {}.", disabled.path)}
                       : Advice{"run this instead to keep it in service", root_command(facts, {"rm"}, {disabled.path})};
    return {Code::DriverReturned,
            Severity::Warning,
            live,
            format("{} was disabled, and {} has registered it again", driver.id,
                   live.value ? "a new registry value" : live.name),
            {format("{} records that choice. An installer or an upgrade has probably written the new entry.",
                    disabled.path)},
            {disable_advice(facts, driver), accept}};
}

} // namespace

Verdict judge_returned_drivers(const Facts& facts) {
    Verdict verdict;
    for (const EntrySource& source : facts.sources)
        for (const Entry& disabled : source.entries) {
            if (!source.role.editable || disabled.naming != Entry::Disabled || !disabled.alias_of.empty())
                continue;
            for (const Entry& live : source.entries) {
                const Driver* driver = live.naming == Entry::Read ? driver_of(facts, live.literal) : nullptr;
                if (driver && !driver->requested && !is_to_be_disabled(facts, *driver) &&
                    was_meant_for(disabled, *driver) && undoes(live, disabled))
                    verdict.add(describe_return(facts, *driver, live, disabled));
            }
        }
    return verdict;
}

} // namespace icd
