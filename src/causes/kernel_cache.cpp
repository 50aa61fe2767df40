// A cache of compiled kernels that the driver cannot use, and a linker that it cannot find.
#include "advice/confinement.h"
#include "advice/system.h"
#include "advice/variables.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/findings.h"
#include "causes/loss.h"
#include "knowledge/vendors.h"
#include "query/entries.h"
#include "query/loaders.h"
#include "query/variables.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

/// Null where the failing probe did not use the driver's own cache.
const KernelCache* cache_in_use(const Loss& loss) {
    const bool is_used = loss.driver && loss.driver->cache && (!loss.test || loss.test->is_in_own_cache);
    return is_used ? &*loss.driver->cache : nullptr;
}

std::vector<Trial> fresh_cache_trial(const Facts& /*facts*/, const Loss& loss) {
    const KernelCache* cache = cache_in_use(loss);
    if (!cache || (loss.failure().ending == Probe::TimedOut && cache->obstacle == KernelCache::None))
        return {};
    std::vector<Trial> trials{{.purpose = "FreshCache", .in_fresh_cache = true}};
    if (cache->variable == vendor_of(*loss.driver).cache_variable)
        trials.push_back({"UsualCache", {{cache->variable, std::nullopt}}});
    return trials;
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
    case KernelCache::LongPath:
        return "its path is too long";
    case KernelCache::None:
        break;
    }
    if (cache.no_exec)
        return format("its file system is mounted noexec{}",
                      unit_of(facts) && has(unit_of(facts)->hardening, "NoExecPaths") ? ", by the unit's NoExecPaths"
                                                                                      : "");
    if (cache.full)
        return "its disk is full";
    return cache.exists ? "something in it is damaged" : "it cannot be created";
}

Advice advice_for_cache(const Facts& facts, const Loss& loss, const KernelCache& cache) {
    const Driver& driver = *loss.driver;
    const std::string own_variable(vendor_of(driver).cache_variable);
    const std::string& user = facts.process.user.name;
    if (const Service* unit = unit_of(facts)) { // Its hardening leaves it few other places to write and run files.
        const std::string folder =
            replace_all(unit->unit.substr(0, unit->unit.find_first_of("@.\\")), ":", "-") + "-opencl";
        const std::string path = format("{}/{}", unit->is_users_unit ? "%C" : "/var/cache", folder);
        Strings settings{"CacheDirectory=" + folder, format("Environment={}={}", own_variable, path)};
        if (has(unit->hardening, "NoExecPaths") || has(unit->hardening, "DynamicUser"))
            settings.push_back("ExecPaths=" + path);
        if (unit_word(folder) == folder)
            return unit_advice(settings);
    }
    if (cache.obstacle == KernelCache::OwnedByRoot)
        return give_back_advice(facts, user, cache.obstacle_path);
    const bool usual_one_fails = find_experiment(loss.experiments(), "UsualCache") && !cure_by(loss, "UsualCache");
    if (cache.variable == own_variable && !usual_one_fails)
        return variable_advice(facts, own_variable, std::nullopt);
    return variable_advice(facts, own_variable, format("/var/tmp/{}-{}", driver.id, user),
                           "or any directory where you can write and run files");
}

std::optional<Finding> explain_kernel_cache(const Facts& facts, const Loss& loss) {
    const KernelCache* cache = cache_in_use(loss);
    const Experiment* cure = cure_by(loss, "FreshCache");
    if (!cache || !(cure || (cache->is_suspect() && !find_experiment(loss.experiments(), "FreshCache"))))
        return std::nullopt;
    const Driver& driver = *loss.driver;
    Finding finding{Code::CacheUnusable,
                    error_if(registration_of(facts, driver) || !any_device_offered(facts), Severity::Note),
                    {Subject::File, cache->directory},
                    format("{} cannot use its kernel cache: {}", driver.id, describe_obstacle(facts, *cache)),
                    {},
                    {advice_for_cache(facts, loss, *cache)}};
    if (cache->obstacle != KernelCache::EmptyVariable)
        finding.details = {
            format("The cache is {}{}.", cache->directory, cache->variable.empty() ? "" : ", by " + cache->variable)};
    append(finding.details,
           cure ? proof_by(loss, *cure, "with a fresh one")
                : Details{"No other could be tried, because no temporary directory is writable either."});
    append(finding.details, own_words(loss.failure().output));
    return finding;
}

/// PoCL compiles without a linker, and needs one only to finish a kernel as it is launched.
bool lacks_a_linker(const Loss& loss) {
    return loss.driver && loss.driver->cache && loss.driver->cache->no_linker &&
           loss.test->failed_step().kind == Step::FirstLaunch;
}

std::vector<Trial> plain_path_trial(const Facts& /*facts*/, const Loss& loss) {
    if (!lacks_a_linker(loss))
        return {};
    return {{"PlainPath", {{"PATH", plain_path}}}};
}

std::optional<Finding> explain_missing_linker(const Facts& facts, const Loss& loss) {
    if (!lacks_a_linker(loss))
        return std::nullopt;
    Finding finding = finding_for(facts, loss, loss.test->task.tiny ? Code::CacheUnusable : Code::KernelFailed,
                                  format("{} cannot build kernels: there is no linker (ld) on PATH", loss.driver->id));
    finding.details = what_was_seen(loss);
    append(finding.details, own_words(loss.failure().output));
    finding.remedy = {{"Install binutils."}};
    if (const Experiment* cure = cure_by(loss, "PlainPath")) {
        append(finding.details, proof_by(loss, *cure, "with a plain PATH"));
        finding.remedy = advice_to_repeat(facts, *cure);
    }
    return finding;
}

std::optional<Finding> explain_callers_cache(const Facts& facts, const Loss& loss) {
    const std::optional<Account>& caller = facts.process.caller;
    if (!caller)
        return std::nullopt;
    const std::string cache = join_path(caller->home, ".cache");
    return Finding{Code::CacheUnusable,
                   Severity::Error,
                   {Subject::File, cache},
                   format("{} works for root, but not for {}", loss.driver->id, caller->name),
                   {format("Its kernel cache under {} belongs to root.", cache)},
                   {give_back_advice(facts, caller->name, cache)}};
}

} // namespace

Cause kernel_cache_cause() {
    return {{Symptom::Dies, Symptom::NoDevice, Symptom::CannotCompute}, explain_kernel_cache, fresh_cache_trial};
}

Cause missing_linker_cause() {
    return {{Symptom::CannotCompute}, explain_missing_linker, plain_path_trial};
}

Cause callers_cache_cause() {
    return {{Symptom::FailsForCaller}, explain_callers_cache};
}

} // namespace icd
