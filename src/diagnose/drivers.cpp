// Rules for what is wrong with a driver, though no device is known to be lost by it here and now.
#include "query/drivers.h"
#include "advice/commands.h"
#include "advice/entries.h"
#include "advice/system.h"
#include "advice/variables.h"
#include "base/escape.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "diagnose/rules.h"
#include "knowledge/generations.h"
#include "knowledge/vendors.h"
#include "query/entries.h"
#include "query/loaders.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

Finding describe_distrust(const Facts& facts, const Driver& driver, const Distrust& distrust) {
    const std::string outcome = facts.process.caller
                                    ? format("It was probed as {} instead.", facts.process.caller->name)
                                    : "It was not probed.";
    return {Code::DriverUntrusted,
            Severity::Warning,
            driver,
            format("an ordinary user could replace {}", driver.path()),
            {format("It is not loaded with {}'s rights, because {}. {}",
                    facts.host.windows ? "an administrator" : "root", describe(distrust), outcome)},
            {{"if you trust it; or run icd-doctor as an ordinary user",
              doctor_command(facts, {"scan", "--driver", driver.real_path}, true)}}};
}

void judge_closed_path(const Facts& facts, Verdict& verdict, const Driver& driver, const ClosedPath& closed) {
    const bool for_everyone = any_of(facts.sources, [&](const EntrySource& source) {
        return source.state.shared && source.role.primary && any_of(source.entries, [&](const Entry& entry) {
                   return entry.naming == Entry::Read && is_meant_for(entry, driver);
               });
    });
    if (for_everyone)
        verdict.add({Code::IcdUnreadable,
                     error_if(facts.process.elevated || facts.host.offline),
                     {Subject::File, closed.path},
                     format("ordinary users cannot load {}", driver.id),
                     {format("{} has mode {:04o}.", closed.path, closed.mode & 07777)},
                     {{"if nothing there is private", root_command(facts, {"chmod", "a+rX"}, {closed.path})}}});
}

void judge_foreign(const Facts& facts, Verdict& verdict, const Driver& driver) {
    const bool has_native = any_of(facts.drivers, [&](const Driver& d) {
        return d.native &&
               (product_of(d) == product_of(driver) || (presumed_usable(facts, d) && d.standing != Driver::Simulator));
    });
    if (!has_native && !registration_of(facts, driver))
        verdict.add({Code::WrongArchitecture,
                     Severity::Error,
                     driver,
                     format("{} is installed only for {}", driver.id, driver.library.architecture),
                     {evidence(driver.path())},
                     {{format("Install the {} build of this driver.", facts.host.architecture)}}});
}

Finding describe_root_owned_folder(const Facts& facts, const Driver& driver, const std::string& folder) {
    const std::string& user = facts.process.person().name;
    return {Code::CacheUnusable,
            Severity::Warning,
            {Subject::File, parent_of(folder)},
            format("part of {}'s kernel cache belongs to root", driver.id),
            {evidence(folder), format("The kernels that root built there fail to build for {}.", user)},
            {give_back_advice(facts, user, parent_of(folder))}};
}

/// With one GPU of that family, the variable has a purpose.
void judge_disguise(const Facts& facts, Verdict& verdict, const Driver& driver) {
    const std::string name(vendor_of(driver).disguise_variable);
    const std::string value = facts.process.variable(name).value_or("");
    const std::optional<uint64_t> family = gfx_major_in(value);
    const Gpu* other = first_where(facts.hardware.gpus, [](const Gpu& gpu) { return gpu.gfx_target != 0; });
    if (family && other && driver.probe.works() &&
        !any_of(facts.hardware.gpus, [&](const Gpu& gpu) { return gpu.gfx_target / 10000 == family; }))
        verdict.add({Code::EnvInvalid,
                     Severity::Warning,
                     {Subject::Variable, name},
                     format("{} passes {} off as a GPU of another family", name, other->name),
                     {evidence(format("{}={}", name, quoted_bytes(value))),
                      format("It is {}. It is listed, and kernels are compiled to instructions that it does not have.",
                             gfx_name(other->gfx_target))},
                     {variable_advice(facts, name, std::nullopt)}});
}

void judge_oddities(const Facts& facts, Verdict& verdict, const Driver& driver) {
    const bool kills_a_loader = any_of(facts.loaders, [&](const Loader& loader) {
        return loader.conflict && culprit_of(facts, *loader.conflict) == &driver;
    });
    if (!driver.probe.oddities.empty() && !driver.probe.died() && !kills_a_loader)
        verdict.add({Code::DriverMisreports,
                     registration_of(facts, driver) ? Severity::Warning : Severity::Note,
                     driver,
                     format("{} {}", driver.id, describe(driver.probe.oddities)),
                     {evidence(driver.path()), "A program that believes it may crash or run out of memory."},
                     {disable_advice(facts, driver)}});
}

} // namespace

Verdict judge_drivers(const Facts& facts) {
    Verdict verdict;
    for (const Driver& driver : facts.drivers) {
        if (!driver.native) {
            judge_foreign(facts, verdict, driver);
            continue;
        }
        if (driver.access.distrust)
            verdict.add(describe_distrust(facts, driver, *driver.access.distrust));
        if (driver.access.closed)
            judge_closed_path(facts, verdict, driver, *driver.access.closed);
        if (driver.cache && driver.probe.works() && !driver.cache->root_owned_folder.empty())
            verdict.add(describe_root_owned_folder(facts, driver, driver.cache->root_owned_folder));
        judge_disguise(facts, verdict, driver);
        judge_oddities(facts, verdict, driver);
    }
    return verdict;
}

} // namespace icd
