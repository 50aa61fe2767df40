// Ties the findings about entries, variables and loaders to the working drivers that programs lose by them.
#include "base/ranges.h"
#include "diagnose/rules.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/gpus.h"
#include "query/loaders.h"

namespace icd {
namespace {

bool names_another_driver(const Facts& facts, const std::string& entry_path, const Driver& driver) {
    return any_of(facts.sources, [&](const EntrySource& source) {
        return any_of(source.entries, [&](const Entry& entry) {
            return entry.path == entry_path && !is_meant_for(entry, driver) &&
                   any_of(entry.targets,
                          [&](const Target& target) { return driver_of(facts, target.library) != nullptr; });
        });
    });
}

bool keeps_away(const Facts& facts, const Finding& finding, const Driver& driver) {
    if (finding.code == Code::DriverUnregistered)
        return finding.subject == driver;
    const Loader* loader = default_loader(facts);
    const bool is_wanted = registration_of(facts, driver) || driver.standing == Driver::Regular;
    if (!is_wanted || (finding.severity != Severity::Error && finding.code != Code::EnvHidesDrivers))
        return false;
    const bool loader_died = loader && loader->probe.died();
    if (!finding.losses.empty() && finding.losses.front().symptom != Symptom::NotOffered)
        return loader_died && finding.losses.front().symptom == Symptom::Dies;
    if (finding.subject.kind == Subject::Entry)
        return loader_died || !names_another_driver(facts, finding.subject.name, driver);
    return finding.subject.kind != Subject::Driver || finding.subject == driver;
}

} // namespace

void note_drivers_not_offered(const Facts& facts, Findings& findings) {
    const Loader* loader = default_loader(facts);
    for (const Driver& driver : facts.drivers) {
        if (!driver.probe.works() || (loader && loader_offers(facts, *loader, driver)))
            continue;
        LossRecord record{Symptom::NotOffered, index_of(facts, driver), {}, driver.probe.devices()};
        for (const Gpu& gpu : facts.hardware.gpus)
            if (lists_gpu(facts, driver, driver.probe, gpu))
                record.gpus.push_back(index_of(facts, gpu));
        for (Finding& finding : findings)
            if (keeps_away(facts, finding, driver))
                finding.losses.push_back(record);
    }
}

} // namespace icd
