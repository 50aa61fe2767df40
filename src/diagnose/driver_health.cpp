// Rules for a driver that does not load, dies, hangs, or answers what cannot be true.

#include "advice/commands.h"
#include "advice/entries.h"
#include "advice/variables.h"
#include "base/escape.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "diagnose/evidence.h"
#include "diagnose/load_failures.h"
#include "diagnose/rules.h"
#include "knowledge/vendors.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/loaders.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

Finding describe_crash(const Facts& facts, const Driver& driver) {
    const bool hangs = driver.probe.ending == Probe::TimedOut;
    const Severity severity = severity_by_registration(facts, driver);
    Finding finding{
        code_for_death(driver.probe),
        severity,
        driver,
        format("{} {}", driver.id, describe_death(driver.probe)),
        {evidence(driver.path()), severity == Severity::Error
                                      ? format("Loaders open every registered driver, so it {} every OpenCL program.",
                                               hangs ? "stalls" : "takes down")
                                      : ""}};
    if (!driver.needs.missing_companions.empty() && vendor_of(driver).kind != Vendor::Cpu)
        finding.details.emplace_back(format("It opens {} itself, which is missing or damaged. That may be why.",
                                            listed(driver.needs.missing_companions)));
    finding.remedy = {disable_advice(facts, driver),
                      {hangs ? "Then update or reinstall it. If it is only slow, allow more time with --timeout."
                             : "Then update or reinstall it."}};
    add_evidence(facts, driver.probe, finding);
    return finding;
}

Finding describe_linking_variable(const Facts& facts, const Driver& driver, const std::string& name) {
    Finding finding{
        Code::DependencyMissing,
        severity_by_registration(facts, driver),
        driver,
        format("{} gives {} a library that does not suit it", name, driver.id),
        {evidence(driver.probe.died() ? "It " + describe_death(driver.probe) : why_unanswered(driver.probe)),
         "Probed again without that variable, it answers."},
        {variable_advice(facts, name, std::nullopt)}};
    if (!driver.needs.shadowing_files.empty() && name == "LD_LIBRARY_PATH")
        finding.details.emplace_back(format("Through the variable it gets {}.", listed(driver.needs.shadowing_files)));
    append(finding.details, own_words(driver.probe.output));
    return finding;
}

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

Finding describe_cpp_failure(const Facts& facts, const Driver& driver, const Probe& probe) {
    return {Code::DependencyMissing,
            registration_of(facts, driver) ? Severity::Warning : Severity::Note,
            driver,
            format("{} works in C programs such as clinfo, but not in C++ programs", driver.id),
            {format("They load {} first, and the driver needs its own newer libstdc++:", facts.cpp_runtime),
             evidence(probe.died() ? describe_death(probe) : why_unanswered(probe))},
            {variable_advice(facts, "LD_PRELOAD", driver.needs.own_cpp_runtime,
                             "in the shell that starts those programs")}};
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

void judge_driver(const Facts& facts, Verdict& verdict, const Driver& driver, bool is_explained) {
    const Probe& probe = driver.probe;

    if (!driver.native)
        return judge_foreign(facts, verdict, driver);
    if (driver.access.distrust.has_value())
        verdict.add(describe_distrust(facts, driver, *driver.access.distrust));
    const Experiment* plain = first_where(driver.experiments, [](const Experiment& e) {
        return e.purpose == Experiment::PlainLinking && e.probe.ending == Probe::Finished;
    });
    if (plain)
        verdict.add(describe_linking_variable(facts, driver, plain->changes.begin()->first));
    else if (cannot_be_loaded(driver) && !(is_explained && probe.recording))
        judge_load_failure(facts, verdict, driver);
    else if (probe.died() && !is_explained)
        verdict.add(describe_crash(facts, driver));
    else if (!is_explained)
        judge_processor_module(facts, verdict, driver);
    if (const Experiment* in_cpp = driver.experiment(Experiment::InCppProgram); in_cpp && !in_cpp->probe.works())
        verdict.add(describe_cpp_failure(facts, driver, in_cpp->probe));

    if (driver.access.closed)
        judge_closed_path(facts, verdict, driver, *driver.access.closed);
    const bool blamed = any_of(facts.loaders, [&](const Loader& loader) {
        return loader.conflict && culprit_of(facts, *loader.conflict) == &driver;
    });
    if (!probe.oddities.empty() && !probe.died() && !blamed)
        verdict.add({Code::DriverMisreports,
                     registration_of(facts, driver) ? Severity::Warning : Severity::Note,
                     driver,
                     format("{} {}", driver.id, describe(probe.oddities)),
                     {evidence(driver.path()), "A program that believes it may crash or run out of memory."},
                     {disable_advice(facts, driver)}});
}

} // namespace

Severity severity_by_registration(const Facts& facts, const Driver& driver) {
    if (!registration_of(facts, driver))
        return Severity::Note;
    return error_if(facts.loaders.empty() || any_of(facts.loaders, [&](const Loader& loader) {
                        return loader.serves_ordinary_programs() &&
                               has(loaded_from(facts, loader, loader.sources), &driver);
                    }));
}

Verdict judge_driver_health(const Facts& facts, const DriverSet& explained) {
    Verdict verdict;
    for (const Driver& driver : facts.drivers)
        judge_driver(facts, verdict, driver, explained.count(&driver) > 0);
    judge_broken_layers(facts, verdict);
    return verdict;
}

} // namespace icd
