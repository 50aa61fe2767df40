#include "probe/trial.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/loader_rules.h"
#include "os/changes.h"
#include "os/files.h"
#include "os/scratch.h"
#include "os/system.h"
#include "probe/cygwin_loading.h"
#include "query/cygwin.h"

namespace icd {
namespace {

/// The path that an entry in this directory must have for the driver.
std::string library_for(const std::string& directory, const Loader& loader, const Driver& driver) {
    if (!loader.cygwin || !needs_bridge(driver))
        return driver.path();
    const PrivateBridge bridge = private_bridge_for(driver);
    for (const auto& [name, bytes] : bridge.files)
        os::write_file(join_path(directory, name), bytes, {0755});
    return join_path(directory, bridge.library_name);
}

Job job_in(const os::ScratchDirectory& directory, const Facts& facts, const Loader& loader,
           const std::vector<const Driver*>& drivers) {
    const JobMaker jobs(facts);
    const bool direct = !jobs.may_try(loader);
    Job job = direct ? jobs.job_for(drivers) : jobs.job_for(loader, directory.path());
    if (any_of(drivers, [](const Driver* driver) { return driver->access.distrust.has_value(); }))
        job = jobs.as_caller(job);
    job.as_cygwin = direct && loader.cygwin;
    job.environment["OPENCL_LAYERS"] = std::nullopt;
    job.environment["OPENCL_LAYER_PATH"] = directory.path();

    // Loaders go by the file system's order, which no name controls: so make the files, then see how they came out.
    for (size_t i = 0; i < drivers.size(); ++i)
        os::write_scratch_file(join_path(directory.path(), format("{}.icd", i)), "");
    const auto files = os::list_directory(directory.path()).value_or(std::vector<DirectoryItem>());
    const Strings libraries =
        mapped(drivers, [&](const Driver* driver) { return library_for(directory.path(), loader, *driver); });
    for (size_t i = 0; i < std::min(files.size(), drivers.size()); ++i)
        os::write_scratch_file(join_path(directory.path(), files[i].name), os::from_windows_path(libraries[i]) + "\n");
    if (direct)
        job.drivers = libraries;
    return job;
}

} // namespace

Probe try_together(const Facts& facts, const Loader& loader, const std::vector<const Driver*>& drivers,
                   const std::optional<KernelTask>& kernels) {
    const os::ScratchDirectory directory;
    Job job = job_in(directory, facts, loader, drivers);
    job.kernels = kernels;
    return kernels ? run_with_cold_caches(job) : run_job(job);
}

Probe try_under_layer(const Facts& facts, const Loader& loader, const std::vector<const Driver*>& drivers,
                      const std::string& layer) {
    const os::ScratchDirectory directory;
    Job job = job_in(directory, facts, loader, drivers);
    job.environment["OPENCL_LAYERS"] = layer;
    return run_job(job);
}

std::vector<const Driver*> smallest_failing_set(std::vector<const Driver*> drivers, const DriverSetTest& fails) {
    for (size_t chunk = (drivers.size() + 1) / 2; chunk > 0; chunk = chunk == 1 ? 0 : (chunk + 1) / 2)
        for (size_t at = 0; at < drivers.size() && drivers.size() > 1;) {
            std::vector<const Driver*> rest = drivers;
            const auto first = rest.begin() + static_cast<ptrdiff_t>(at);
            rest.erase(first, first + static_cast<ptrdiff_t>(std::min(chunk, rest.size() - at)));
            if (!rest.empty() && fails(rest))
                drivers = rest;
            else
                at += chunk;
        }
    return drivers;
}

bool lists_all_of(const Probe& listing, const std::vector<const Driver*>& drivers) {
    return listing.ending == Probe::Finished && !any_of(drivers, [&](const Driver* driver) {
               return driver->probe.works() && !lists_all_of(listing, driver->probe);
           });
}

} // namespace icd
