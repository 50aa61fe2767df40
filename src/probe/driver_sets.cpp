#include "probe/driver_sets.h"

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
    job.has_cold_caches = kernels.has_value();
    return run_job(job);
}

Probe try_under_layer(const Facts& facts, const Loader& loader, const std::vector<const Driver*>& drivers,
                      const std::string& layer) {
    const os::ScratchDirectory directory;
    Job job = job_in(directory, facts, loader, drivers);
    job.environment["OPENCL_LAYERS"] = layer;
    return run_job(job);
}

} // namespace icd
