// Variables and caches that keep a sound driver from its device. Each was proved by a second probe.
#include "advice/commands.h"
#include "advice/variables.h"
#include "base/escape.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "diagnose/rules.h"
#include "knowledge/generations.h"
#include "knowledge/vendors.h"
#include "query/entries.h"
#include "query/gpus.h"
#include "query/loaders.h"
#include "query/variables.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

std::vector<Advice> apply_changes(const Facts& facts, const Experiment& experiment) {
    return mapped(experiment.changes, [&](const auto& change) {
        const std::string origin = variable_origin(facts, change.first);
        return variable_advice(facts, change.first, change.second,
                               origin.empty() && change.second && facts.hardware.sandbox.empty()
                                   ? "put it in your shell's profile to keep it"
                                   : origin);
    });
}

Finding describe_hidden(const Facts& facts, const Driver& driver, const Experiment& experiment) {
    const Strings names = mapped(experiment.changes, [](const auto& change) { return change.first; });
    const bool scheduled = vendor_of(driver).kind == Vendor::Gpu && is_scheduled(facts.process);
    // Some devices left means that somebody chose them.
    const Severity severity = scheduled || driver.probe.works() ? Severity::Note : Severity::Error;
    Finding finding{Code::EnvHidesDrivers,
                    severity,
                    {Subject::Variable, names.front()},
                    format("{} hides {}", listed(names),
                           driver.probe.works()
                               ? format("{} of {}'s devices",
                                        experiment.probe.device_count() - driver.probe.device_count(), driver.id)
                               : devices_phrase(experiment.probe, driver.id))};
    for (const std::string& name : names)
        finding.details.push_back(
            evidence(format("{}={}", name, quoted_bytes(facts.process.variable(name).value_or("")))));
    finding.details.emplace_back(format("Probed again without that, {} offers {}.", driver.id,
                                        counted(experiment.probe.device_count(), "device")));
    finding.remedy = apply_changes(facts, experiment);
    if (scheduled)
        finding.remedy = {{"The scheduler chose this job's GPUs. Ask it for more if you need them."}};
    return finding;
}

Finding describe_revealed(const Facts& facts, const Driver& driver, const Experiment& experiment) {
    const std::string settings =
        join(mapped(experiment.changes,
                    [](const auto& change) { return format("{}={}", change.first, change.second.value_or("")); }),
             " ");
    const bool registered = registration_of(facts, driver) != nullptr;
    // A software device is no cure where another driver should have given a real one.
    const bool another_failed = any_of(facts.drivers, [&](const Driver& d) {
        return d.native && registration_of(facts, d) &&
               (d.probe.died() || d.probe.ending == Probe::LoadFailed || (d.vendor && d.vendor->kind == Vendor::Cpu));
    });
    const bool only_device = registered && !any_device_offered(facts) && !another_failed;
    Finding finding{
        Code::DriverNeedsEnv,
        error_if(experiment.probe.offers_a_gpu() || only_device, Severity::Note),
        {Subject::Variable, experiment.changes.begin()->first},
        format("{} offers {} only with {}", driver.id, devices_phrase(experiment.probe, ""), settings),
        {format("Without it, {}.", driver.probe.works() ? "it lists only " + devices_phrase(driver.probe, "")
                                                        : how_it_declined(driver.probe)),
         facts.process.variable(std::string(vendor_of(driver).mesa_variable))
             ? "That variable replaces Mesa's own list; it does not add to it."
             : ""},
        apply_changes(facts, experiment)};
    if (!registered)
        finding.remedy.push_back({"It has no entry either. Run icd-doctor again once the variable is set."});
    return finding;
}

std::optional<Finding> judge_disguise(const Facts& facts, const Driver& driver) {
    const std::string name(vendor_of(driver).disguise_variable);
    const auto value = name.empty() ? std::nullopt : facts.process.variable(name);
    if (!value)
        return std::nullopt;
    Finding finding{Code::EnvInvalid,
                    Severity::Error,
                    {Subject::Variable, name},
                    format("{} is not three numbers, such as 10.3.0", name),
                    {evidence(format("{}={}", name, quoted_bytes(*value)))},
                    {variable_advice(facts, name, std::nullopt)}};
    const Strings parts = split(*value, '.');
    if (parts.size() != 3 || any_of(parts, [](const std::string& part) { return !parse_number(part); }))
        return driver.probe.works() || unserved_gpus(facts, driver).empty() ? std::nullopt : std::optional(finding);
    // With one GPU of that family, the variable has a purpose.
    const auto is_of_series = [&](const Gpu& gpu) { return gpu.gfx_target / 10000 == parse_number(parts.front()); };
    const Gpu* other = first_where(facts.hardware.gpus, [](const Gpu& gpu) { return gpu.gfx_target != 0; });
    if (!other || !driver.probe.works() || any_of(facts.hardware.gpus, is_of_series))
        return std::nullopt;
    finding.severity = Severity::Warning;
    finding.summary = format("{} passes {} off as a GPU of another family", name, other->name);
    finding.details.emplace_back(
        format("It is {}. It is listed, and kernels are compiled to instructions that it does not have.",
               gfx_name(other->gfx_target)));
    return finding;
}

Finding describe_unknown_gpu(const Facts& facts, const Driver& driver, const Experiment& disguised) {
    const std::vector<const Gpu*> gpus = unserved_gpus(facts, driver);
    return {
        Code::GpuUnsupported,
        error_if(!driver.probe.works()),
        driver,
        format("this release of {} does not know {}", driver.id,
               gpus.empty() ? "the GPU" : format("{} ({})", gpus.front()->name, gfx_name(gpus.front()->gfx_target))),
        {},
        {{"Install a newer release."}, disguise_advice(facts, disguised)}};
}

Advice give_back_advice(const Facts& facts, const std::string& user, const std::string& folder) {
    return {"root once ran a program with that HOME", root_command(facts, {"chown", "-R"}, {user + ":", folder})};
}

std::string describe_obstacle(const Facts& facts, const KernelCache& cache) {
    const std::string& path = cache.obstacle_path;
    switch (cache.obstacle) {
    case KernelCache::NotADirectory:
        return path + " is not a directory";
    case KernelCache::ReadOnly:
        return path + " is on a read-only file system";
    case KernelCache::OwnedByRoot:
        return path + " belongs to root";
    case KernelCache::NotWritable:
        return format("{} cannot be written by {}", path, facts.process.user.name);
    case KernelCache::EmptyVariable:
        return cache.variable + " is set, but empty";
    case KernelCache::SilentMount:
        return path + " is a mount that does not answer";
    case KernelCache::Unreadable:
        return path + " cannot be read";
    case KernelCache::None:
        break;
    }
    return {};
}

Finding describe_cache(const Facts& facts, const Driver& driver, const KernelCache& cache, const Probe& failure,
                       const std::string& proof) {
    const bool linker =
        cache.no_linker && cache.obstacle == KernelCache::None && !cache.no_exec && !cache.full && driver.probe.works();
    const std::string cause = cache.obstacle != KernelCache::None ? describe_obstacle(facts, cache)
                              : cache.no_exec                     ? "its file system is mounted noexec"
                              : cache.full                        ? "its disk is full"
                              : linker                            ? "there is no linker (ld) on PATH"
                              : cache.exists                      ? "something in it is damaged"
                                                                  : "it cannot be created";
    Finding finding{Code::CacheUnusable,
                    Severity::Error,
                    {Subject::File, cache.directory},
                    format("{} cannot {}: {}", driver.id, linker ? "build kernels" : "use its kernel cache", cause),
                    {cache.obstacle == KernelCache::EmptyVariable
                         ? proof
                         : format("The cache is {}{}. {}", cache.directory,
                                  cache.variable.empty() ? "" : ", by " + cache.variable, proof)}};
    append(finding.details, own_words(failure.output));
    const std::string own_variable(vendor_of(driver).cache_variable);
    if (linker)
        finding.remedy = {{"Install binutils, and keep /usr/bin on PATH."}};
    else if (cache.obstacle == KernelCache::OwnedByRoot)
        finding.remedy = {give_back_advice(facts, facts.process.user.name, cache.obstacle_path)};
    else if (cache.variable == own_variable)
        finding.remedy = {variable_advice(facts, own_variable, std::nullopt)};
    else
        finding.remedy = {variable_advice(facts, own_variable,
                                          format("/var/tmp/{}-{}", driver.id, facts.process.user.name),
                                          "or any directory where you can write and run files")};
    if (!registration_of(facts, driver) && any_device_offered(facts))
        finding.severity = Severity::Note;
    return finding;
}

Finding describe_callers_cache(const Facts& facts, const Driver& driver, const Account& caller) {
    const std::string cache = join_path(caller.home, ".cache");
    return {Code::CacheUnusable,
            Severity::Error,
            {Subject::File, cache},
            format("{} works for root, but not for {}", driver.id, caller.name),
            {format("Its kernel cache under {} belongs to root.", cache)},
            {give_back_advice(facts, caller.name, cache)}};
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

} // namespace

const Experiment* helpful(const Driver& driver, Experiment::Purpose purpose) {
    const Experiment* experiment = driver.experiment(purpose);
    const size_t before = driver.probe.works() ? driver.probe.device_count() : 0;
    return experiment && experiment->probe.works() && experiment->probe.device_count() > before ? experiment : nullptr;
}

Advice leave_out_advice(const Facts& facts, const Experiment& experiment) {
    const auto& [name, value] = *experiment.changes.begin();
    return variable_advice(
        facts, name, value,
        format("hides that GPU; probed so, the driver offers {}", devices_phrase(experiment.probe, "")));
}

Advice disguise_advice(const Facts& facts, const Experiment& experiment) {
    const auto& [name, value] = *experiment.changes.begin();
    return variable_advice(
        facts, name, value,
        "makes the driver list the GPU, as another; that is unsupported and may compute wrongly, so run verify");
}

Verdict judge_driver_settings(const Facts& facts, const DriverSet& explained) {
    Verdict verdict;
    for (const Driver& driver : facts.drivers) {
        if (explained.count(&driver) > 0)
            continue;
        const Experiment* build = driver.experiment(Experiment::BuildInCache);
        const Experiment* fresh = driver.experiment(Experiment::FreshCache);
        const Experiment* as_caller = driver.experiment(Experiment::AsCaller);
        if (const Experiment* unhidden = helpful(driver, Experiment::Unhide))
            verdict.add(describe_hidden(facts, driver, *unhidden));
        else if (const Experiment* revealed = helpful(driver, Experiment::Reveal))
            verdict.add(describe_revealed(facts, driver, *revealed));
        else if (const Experiment* without = helpful(driver, Experiment::LeaveOut))
            verdict.add({Code::GpuUnsupported,
                         severity_by_registration(facts, driver),
                         driver,
                         format("one GPU that {} cannot handle costs it the others too", driver.id),
                         {format("With all of them, {}.", driver.probe.died() ? "it " + describe_death(driver.probe)
                                                                              : how_it_declined(driver.probe))},
                         {leave_out_advice(facts, *without)}});
        else if (const auto bad = judge_disguise(facts, driver))
            verdict.add(*bad);
        else if (const Experiment* disguised = helpful(driver, Experiment::Disguise))
            verdict.add(describe_unknown_gpu(facts, driver, *disguised));
        else if (driver.cache && helpful(driver, Experiment::FreshCache))
            verdict.add(describe_cache(facts, driver, *driver.cache, driver.probe,
                                       "Probed again with a fresh one, it has a device."));
        else if (driver.cache && driver.cache->obstacle != KernelCache::None && fresh &&
                 fresh->probe.ending == Probe::NotRun)
            verdict.add(describe_cache(facts, driver, *driver.cache, driver.probe,
                                       "No other could be tried, because no temporary directory is writable either."));
        else if (driver.cache && build && !build->probe.kernels_passed())
            verdict.add(describe_cache(facts, driver, *driver.cache, build->probe,
                                       format("A trial kernel failed: {}.", why_kernels_failed(build->probe))));
        else if (driver.cache && facts.process.caller && as_caller && !as_caller->probe.kernels_passed())
            verdict.add(describe_callers_cache(facts, driver, *facts.process.caller));
        else if (driver.cache && driver.probe.works() && !driver.cache->root_owned_folder.empty())
            verdict.add(describe_root_owned_folder(facts, driver, driver.cache->root_owned_folder));
        else
            continue;
        verdict.explained.insert(&driver);
    }
    return verdict;
}

} // namespace icd
