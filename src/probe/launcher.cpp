#include "probe/launcher.h"

#include "base/parallel.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "model/loader_rules.h"
#include "model/queries.h"
#include "os/files.h"
#include "os/process.h"
#include "os/scratch.h"

namespace icd {
namespace {

const Strings& cache_variables() {
    static const Strings names =
        words("XDG_CACHE_HOME POCL_CACHE_DIR CUDA_CACHE_PATH MESA_SHADER_CACHE_DIR NEO_CACHE_DIR AMD_COMGR_CACHE_DIR");
    return names;
}

} // namespace

Launcher::Launcher(const Facts& facts) : facts_(facts) {
    const Host& host = facts.host;
    if (!host.elevated || host.windows)
        return;
    // A cache that root makes in a user's home takes that user's devices away.
    const auto is_anothers = [&](const std::string& name) {
        const std::string path = host.variable(name).value_or("");
        return !path.empty() && os::status(os::nearest_existing(os::absolute_path(path))).owner != 0;
    };
    if (is_anothers("HOME"))
        own_caches_["HOME"] = host.user.home;
    for (const std::string& name : cache_variables())
        if (is_anothers(name))
            own_caches_[name] = std::nullopt;
}

std::string Launcher::refusal(const Driver& driver) const {
    if (facts_.host.offline)
        return "nothing in an image is run";
    if (!driver.native)
        return "it is built for " + driver.library.architecture;
    if (driver.library.needs_cygwin && !facts_.host.cygwin)
        return "only Cygwin programs can load it";
    return driver.user_owned.empty() || facts_.host.caller ? "" : "an ordinary user could replace it";
}

std::string Launcher::refusal(const Loader& loader) const {
    if (facts_.host.offline)
        return "nothing in an image is run";
    const bool our_cygwin = facts_.host.cygwin && &loader == cygwin_loader(facts_);
    if (loader.cygwin && loader.traits().kind == LoaderTraits::OclIcd && !our_cygwin)
        return "only its own Cygwin's programs can load it";
    return loader.untrusted.empty() || facts_.host.caller ? "" : "an ordinary user could change what it loads";
}

bool Launcher::may_try(const Loader& loader) const {
    const LoaderTraits& traits = loader.traits();
    const bool sound_itself =
        !loader.replaceable && !traits.reads_bundled_entries && !loader.cygwin && !facts_.host.offline;
    return !traits.directories.empty() && (sound_itself || refusal(loader).empty());
}

Job Launcher::plain_job(bool untrusted) const {
    Job job;
    job.timeout = facts_.request.timeout;
    job.environment = own_caches_;
    return untrusted ? as_caller(job) : job;
}

Job Launcher::as_caller(Job job) const {
    if (const auto& caller = facts_.host.caller) {
        for (const auto& [name, value] : own_caches_)
            job.environment.erase(name);
        job.user = caller->id;
        job.environment["HOME"] = caller->home;
        job.environment["USER"] = job.environment["LOGNAME"] = caller->name;
    }
    return job;
}

Job Launcher::job_for(const std::vector<const Driver*>& drivers) const {
    Job job = plain_job(any_of(drivers, [](const Driver* driver) { return !driver->user_owned.empty(); }));
    job.drivers = mapped(drivers, [](const Driver* driver) { return driver->path(); });
    return job;
}

Job Launcher::job_for(const Loader& loader) const {
    Job job = plain_job(!loader.untrusted.empty());
    job.loader = loader.path();
    const bool follows_variable =
        any_of(facts_.variables, [&](const PathVariable& v) { return obeys(loader.traits(), v); });
    if (!facts_.request.vendors_dir.empty() && !follows_variable)
        job.environment["OCL_ICD_VENDORS"] = join_path(os::absolute_path(facts_.request.vendors_dir), "");
    return job;
}

Job Launcher::job_for(const Loader& loader, const std::string& directory) const {
    Job job = job_for(loader);
    for (const std::string& name : driver_variables())
        job.environment[name] = std::nullopt;
    job.environment["OCL_ICD_VENDORS"] = join_path(directory, "");
    return job;
}

Probe run_with_cold_caches(Job job, const StepListener& on_step) {
    // Another user could not write in our directory, and must not be given one that root will clear.
    job.scratch_variables = job.user ? cache_variables() : Strings();
    if (job.user || !os::can_make_scratch())
        return run_job(job, on_step);
    const os::ScratchDirectory scratch;
    for (const std::string& name : cache_variables())
        job.environment[name] = scratch.path();
    return run_job(job, on_step);
}

void run_side_by_side(const std::vector<std::function<void()>>& tasks) {
    parallel_for(tasks.size(), os::most_children(), [&](size_t i) { tasks[i](); });
}

} // namespace icd
