// Rules that say what was not examined, so that "no problems" claims no more than was seen.
#include "advice/system.h"
#include "advice/variables.h"
#include "base/paths.h"
#include "diagnose/rules.h"
#include "entries/rules.h"
#include "wording/phrases.h"

namespace icd {
namespace {

Finding describe_dropped_folder(const Facts& facts, const OpenFolder& folder) {
    return {Code::DriverUntrusted,
            is_absolute(folder.item) ? Severity::Warning : Severity::Note,
            {Subject::Variable, folder.variable},
            format("{} was left out of {} for root's probes, because {}",
                   folder.item.empty() ? "an empty item" : folder.item, folder.variable, describe(folder.exposure)),
            {format("Root's own programs load whatever a user puts there.{}",
                    folder.item.empty() ? " An empty item stands for the current directory." : "")},
            {folder.variable == "LD_LIBRARY_PATH" ? library_path_advice(facts, folder.item)
                                                  : Advice{format("Take it out of {}.", folder.variable)}}};
}

} // namespace

Verdict judge_omissions(const Facts& facts, const EntryVerdict& entries) {
    Verdict verdict;
    const auto note = [&](const std::string& path, const std::string& summary, const Details& details,
                          const std::vector<Advice>& remedy) {
        verdict.add({Code::NotExamined, Severity::Note, {Subject::File, path}, summary, details, remedy});
    };
    for (const std::string& place : facts.cut_short)
        note(place, format("{} is too large to search whole", place), {},
             {{"Name the driver's own folder with --search."}});
    for (const ReadFailure& failure : facts.read_failures)
        if (entries.reported_failures.count(failure.path) == 0)
            note(failure.path, describe(failure) + ", so it was left out", {}, {read_failure_advice(failure)});
    for (const OpenFolder& folder : facts.precautions.dropped_library_folders)
        verdict.add(describe_dropped_folder(facts, folder));
    if (const auto& own = facts.process.lowered_from)
        note("",
             format("the probes ran as {}, with fewer rights than the process has as {}", facts.process.user.name,
                    own->name),
             {"An account without those rights could have chosen its variables, libraries or files."}, {});
    for (const Driver& driver : facts.drivers)
        if (driver.probe.restraint == Restraint::NeedsRoot)
            note(driver.path(), format("{} was not probed, because that takes rights that the probes lack", driver.id),
                 {facts.precautions.lacks_gate
                      ? "This kernel cannot keep users' files out of a probe, so none runs as root."
                      : "Its GPU is closed to the account that ran them."},
                 {});
    if (facts.host.offline && facts.host.windows)
        note(facts.request.root, "the registry of a mounted disk is not read",
             {"So it is not known what Windows' own loader lists, or which driver packages are in use."}, {});
    return verdict;
}

} // namespace icd
