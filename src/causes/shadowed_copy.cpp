// A copy of a driver that LD_LIBRARY_PATH puts ahead of the one that works.
#include "advice/variables.h"
#include "base/paths.h"
#include "causes/cause.h"
#include "causes/findings.h"
#include "causes/loss.h"
#include "query/drivers.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

std::optional<Finding> explain_shadowed_copy(const Facts& facts, const Loss& loss) {
    const Driver& copy = *loss.driver;
    for (const EntrySource& source : facts.sources)
        for (const Entry& entry : source.entries)
            for (const Target& target : entry.targets) {
                const Driver* usual = driver_of(facts, target.usual);
                if (source.role.stray || !entry.is_read_by_some_loader() || driver_of(facts, target.library) != &copy ||
                    !usual || !usual->probe.works())
                    continue;
                return Finding{Code::EnvHidesDrivers,
                               severity_by_registration(facts, copy),
                               {Subject::Variable, "LD_LIBRARY_PATH"},
                               format("LD_LIBRARY_PATH hides {}", devices_phrase(usual->probe, usual->id)),
                               {format("Through it, {} leads to {}, which has no device, in place of {}.", entry.name,
                                       copy.path(), usual->path())},
                               {library_path_advice(facts, parent_of(copy.path()))}};
            }
    return std::nullopt;
}

} // namespace

Cause shadowed_copy_cause() {
    return {{Symptom::NoDevice}, explain_shadowed_copy};
}

} // namespace icd
