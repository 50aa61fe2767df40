#include "probe/job_maker.h"

#include "base/parallel.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/loader_rules.h"
#include "knowledge/vendors.h"
#include "os/child_rights.h"
#include "os/files.h"
#include "os/process.h"

#include "base/errors.h"
#include "base/log.h"
#include "os/system.h"
#include "query/cygwin.h"
#include "query/entries.h"
#include "query/gpus.h"
#include "query/loaders.h"

#include <cmath>

namespace icd {
namespace {

/// Ours is inherited, not entered, since it may have been removed or be closed to the child's user.
std::string directory_of(const Process& process) {
    return process.directory == os::current_directory() ? "" : process.directory;
}

/// In whole seconds, and none for a driver that starts at once.
double start_up_allowance(const Driver& driver) {
    return driver.probe.ending == Probe::Finished ? std::round(driver.probe.seconds) : 0;
}

void run_as(const Account& account, Job& job) {
    job.user = account.id;
    job.group = account.group;
    job.groups = account.groups;
    job.guarded = false;
}

/// Whether the examined process could use this driver, and the account that probes in its place could not.
bool needs_withheld_rights(const Facts& facts, const Driver& driver) {
    const Precautions& precautions = facts.precautions;
    if (!precautions.lacks_gate && !facts.process.lowered_from)
        return false;
    if (precautions.lacks_gate && (!precautions.substitute || (driver.access.closed && !driver.access.distrust)))
        return true;
    const std::vector<unsigned>& groups =
        precautions.substitute ? precautions.substitute->groups : facts.process.groups;
    const auto is_closed = [&](const DeviceNode& node) {
        const bool is_open = (node.mode & 0006) == 0006 || ((node.mode & 0060) == 0060 && has(groups, node.group));
        return node.exists && node.access == DeviceNode::Granted && !is_open;
    };
    return any_of(facts.hardware.gpus, [&](const Gpu& gpu) {
        return (!driver.vendor || could_serve(driver, gpu)) && any_of(gpu.nodes, is_closed);
    });
}

} // namespace

std::optional<Restraint> JobMaker::restraint_on(const Driver& driver) const {
    if (facts_.host.offline)
        return Restraint::InImage;
    if (!driver.native)
        return Restraint::ForeignArchitecture;
    if (driver.library.needs_cygwin && !facts_.host.cygwin)
        return Restraint::NeedsCygwin;
    // It was built for another kernel driver, and nothing else would load it.
    if (driver.standing == Driver::Leftover && !driver.requested && !registration_of(facts_, driver))
        return Restraint::Leftover;
    if (driver.access.distrust && !facts_.process.caller)
        return Restraint::Replaceable;
    return needs_withheld_rights(facts_, driver) ? std::optional(Restraint::NeedsRoot) : std::nullopt;
}

std::optional<Restraint> JobMaker::restraint_on(const Loader& loader) const {
    if (facts_.host.offline)
        return Restraint::InImage;
    if (is_built_in(facts_, loader))
        return Restraint::BuiltIn;
    const bool our_cygwin = facts_.host.cygwin && &loader == cygwin_loader(facts_);
    if (loader.cygwin && loader.traits().kind == LoaderTraits::OclIcd && !our_cygwin)
        return Restraint::OfAnotherCygwin;
    if (loader.distrust && !facts_.process.caller)
        return Restraint::LoadsReplaceable;
    // Its answer would lack devices that the examined process gets.
    const bool reads_a_closed_folder = any_of(loader.sources, [&](size_t index) {
        const FileInfo& folder = facts_.sources[index].state.info;
        return folder.kind == FileKind::Directory && folder.owner == 0 && (folder.mode & 0005) != 0005;
    });
    const bool needs_root =
        (facts_.precautions.lacks_gate && !facts_.precautions.substitute) ||
        ((facts_.precautions.lacks_gate || facts_.process.lowered_from) && reads_a_closed_folder) ||
        any_of(facts_.drivers, [&](const Driver& driver) {
            return restraint_on(driver) == Restraint::NeedsRoot && loader_offers(facts_, loader, driver);
        });
    return needs_root ? std::optional(Restraint::NeedsRoot) : std::nullopt;
}

bool JobMaker::may_try(const Loader& loader) const {
    const LoaderTraits& traits = loader.traits();
    const bool sound_itself = !loader.replaceable && !is_built_in(facts_, loader) && !traits.reads_bundled_entries &&
                              !loader.cygwin && !facts_.host.offline;
    return !traits.directories.empty() && (sound_itself || !restraint_on(loader));
}

Job JobMaker::plain_job(bool untrusted) const {
    const Process& process = facts_.process;
    Job job;
    job.timeout = facts_.request.timeout;
    job.environment = facts_.precautions.environment;
    // Where root is the only account, a gate that cannot be had is not missed.
    job.guarded =
        process.elevated && (facts_.host.windows || facts_.precautions.lacks_gate || os::can_guard_children());
    job.vouched = facts_.precautions.vouched;
    job.process_variables = process.environment;
    job.directory = facts_.precautions.leave_directory ? "/" : directory_of(process);
    job.limits = process.limits;
    job.security_label = process.security_label;
    job.preloads = process.libraries;
    if (Strings folders = process.inherited_rpath; !folders.empty()) {
        append(folders,
               words(value_of(changed(process.environment, job.environment), "LD_LIBRARY_PATH").value_or(""), ":"));
        job.environment["LD_LIBRARY_PATH"] = join(folders, ":");
    }
    if (process.user.id != os::user_id())
        run_as({"", "", process.user.id, process.user.group, process.groups}, job);
    if (const auto& substitute = facts_.precautions.substitute)
        run_as(*substitute, job);
    if (facts_.precautions.substitute || process.lowered_from) {
        // The process's own home and caches may be closed to that account.
        job.scratch_variables = cache_variables();
        job.scratch_variables.emplace_back("HOME");
    }
    return untrusted ? as_caller(job) : job;
}

Job JobMaker::as_caller(Job job) const {
    if (const auto& caller = facts_.process.caller) {
        for (const auto& [name, value] : facts_.precautions.environment)
            if (const auto found = job.environment.find(name); found != job.environment.end() && found->second == value)
                job.environment.erase(found);
        job.scratch_variables.clear();
        job.directory = directory_of(facts_.process);
        run_as(*caller, job);
        job.environment["HOME"] = caller->home;
        job.environment["USER"] = job.environment["LOGNAME"] = caller->name;
    }
    return job;
}

Job JobMaker::job_for(const std::vector<const Driver*>& drivers) const {
    Job job = plain_job(any_of(drivers, [](const Driver* driver) { return driver->access.distrust.has_value(); }));
    job.drivers = mapped(drivers, [](const Driver* driver) { return driver->path(); });
    return job;
}

Job JobMaker::job_for(const Loader& loader) const {
    Job job = plain_job(loader.distrust.has_value());
    job.loader = loader.path();
    for (const Driver* driver : loaded_from(facts_, loader, loader.sources)) // It starts them all in one step.
        job.timeout += start_up_allowance(*driver);
    const bool follows_variable =
        any_of(facts_.variables, [&](const PathVariable& v) { return obeys(loader.traits(), v); });
    if (!facts_.request.vendors_dir.empty() && !follows_variable)
        job.environment["OCL_ICD_VENDORS"] = join_path(os::absolute_path(facts_.request.vendors_dir), "");
    return job;
}

Job JobMaker::job_for(const Loader& loader, const std::string& directory) const {
    Job job = job_for(loader);
    for (const std::string& name : driver_variables())
        job.environment[name] = std::nullopt;
    job.environment["OCL_ICD_VENDORS"] = join_path(os::from_windows_path(directory), "");
    return job;
}

Job JobMaker::job_for(const DeviceTest& test) const {
    const Driver* driver = test.driver ? &facts_.drivers[*test.driver] : nullptr;
    Job job = test.loader ? job_for(facts_.loaders[*test.loader]) : job_for({driver});
    job.kernels = test.task;
    job.has_cold_caches =
        !test.is_in_own_cache && job.security_label.empty(); // A profile may allow only its own cache.
    if (test.is_in_own_cache && driver) // A kernel from an earlier run would need neither the disk nor the linker.
        for (const auto& [name, value] : vendor_of(*driver).vital_cache.value_or(VitalCache()).to_bypass_it)
            job.environment[name] = value;
    return test.ran_as_caller ? as_caller(job) : job;
}

Job JobMaker::job_as_cygwin(const std::string& name) const {
    Job job = plain_job();
    job.drivers = {name};
    job.as_cygwin = true;
    // Windows looks for imports beside the program, which is in Cygwin's bin.
    if (const Loader* loader = cygwin_loader(facts_); loader && !loader->replaceable && !facts_.host.cygwin)
        job.environment["PATH"] =
            format("{};{}", parent_of(loader->path()), facts_.process.variable("PATH").value_or(""));
    return job;
}

void run_side_by_side(const std::vector<std::function<void()>>& tasks) {
    parallel_for(tasks.size(), os::most_children(), [&](size_t i) { tasks[i](); });
}

void do_if_possible(const std::string& purpose, const std::function<void()>& work) try {
    work();
} catch (const Failure& failure) {
    log_line(format("could not {}: {}", purpose, failure.what()));
}

} // namespace icd
