// From the hardware upwards: kernel module, device node, permission, driver. The first broken link is the finding.
#include "query/gpus.h"
#include "advice/commands.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "causes/gpu_support.h"
#include "diagnose/evidence.h"
#include "diagnose/gpu_links.h"
#include "diagnose/rules.h"
#include "knowledge/generations.h"
#include "knowledge/gpu_makers.h"
#include "knowledge/vendors.h"
#include "query/entries.h"
#include "query/loaders.h"
#include "query/variables.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

Finding describe_declining(const Facts& facts, const Group& group) {
    const Driver& driver = *group.dedicated.front();
    Finding finding{
        Code::GpuUnserved,
        error_if(!driver.probe.works()),
        driver,
        format("{} is installed, but does not offer {}", driver.id, group.name()),
        {format("{}{}.",
                facts.host.windows ? "When asked, " : "The kernel module, nodes and permissions look right, but ",
                driver.probe.works() ? "it lists only other devices" : how_it_declined(driver.probe))}};
    if (!driver.needs.missing_companions.empty()) {
        finding.code = Code::DependencyMissing;
        finding.details.front() = format("It opens {} itself, which is missing or damaged; {}.",
                                         listed(driver.needs.missing_companions), how_it_declined(driver.probe));
    }
    finding.remedy = {{group.gpu().awaits_restart                 ? "Restart Windows: this adapter is waiting for that."
                       : !driver.needs.missing_companions.empty() ? "Install the rest of this driver's packages."
                       : facts.hardware.selinux_enforcing
                           ? "SELinux is enforcing: look for denials with ausearch -m avc. Then check that this "
                             "release supports the GPU."
                           : "Check that this release of the driver supports the GPU, and look in the kernel's log."}};
    if (!facts.host.windows && !generation_of(group.gpu()))
        finding.details.emplace_back(
            "This GPU is not in icd-doctor's table. It may be newer than that, and than this driver.");
    add_evidence(facts, driver.probe, finding);
    return finding;
}

/// A driver for several makers that is installed, and tries and fails, needs mending rather than company.
std::optional<Finding> judge_general_drivers(const Facts& facts, const Group& group) {
    for (const Driver* driver : group.general) {
        Finding finding{Code::GpuUnserved, error_if(!any_device_offered(facts)), *driver,
                        format("{} is installed, but does not offer {}", driver->id, group.name())};
        if (driver->probe.ending == Probe::Finished && add_evidence(facts, driver->probe, finding) != Lead::None)
            return finding;
    }
    return std::nullopt;
}

std::optional<Finding> first_broken_link(const Facts& facts, const Group& group) {
    if (group.dedicated.empty() && group.general.empty())
        return judge_module(facts, group);
    for (const auto link : {judge_module, judge_missing_nodes, judge_permission, judge_platform})
        if (auto finding = link(facts, group))
            return finding;
    return std::nullopt;
}

void judge_unserved(const Facts& facts, Verdict& verdict, const Group& group, const DriverSet& explained) {
    const auto has_its_cause = [&](const Driver& d) {
        return could_serve(d, group.gpu()) && explained.count(&d) > 0 &&
               (d.probe.recording || any_of(d.experiments, [&](const Experiment& e) {
                    return d.vendor->kind == Vendor::Gpu || e.probe.offers_a_gpu();
                }));
    };
    if (driver_of_wrong_release(facts, group.gpu()) || any_of(facts.drivers, has_its_cause) ||
        any_of(group.dedicated, [](const Driver* d) { return d->probe.ending == Probe::NotRun; }))
        return;
    // Of an unknown release, the likeliest cause is that the GPU has been handed to another runtime.
    const Generation* generation = facts.host.windows ? nullptr : generation_of(group.gpu());
    const bool lacks_legacy =
        generation && generation->drivers.size() > 1 && !any_of(group.dedicated, [&](const Driver* d) {
            return d->vendor->id == generation->drivers.back().vendor || d->probe.ending != Probe::Finished ||
                   !release_of(facts, *d).empty();
        });
    std::optional<Finding> finding = first_broken_link(facts, group);
    if (!finding && group.dedicated.empty())
        finding = judge_general_drivers(facts, group);
    if (!finding && (group.dedicated.empty() || lacks_legacy))
        finding = describe_no_driver(facts, group);
    else if (!finding && !any_of(group.dedicated, [](const Driver* d) { return d->probe.ending != Probe::Finished; }))
        finding = describe_declining(facts, group);
    if (!finding)
        return;
    const bool scheduled = is_scheduled(facts.process);
    const bool has_others = any_of(group.dedicated, [](const Driver* d) { return d->probe.works(); });
    const bool given_another = !facts.hardware.sandbox.empty() && any_of(facts.hardware.gpus, [&](const Gpu& gpu) {
        return !drivers_serving(facts, gpu).empty();
    });
    const bool withheld =
        finding->code == Code::DeviceNodeMissing ||
        (given_another && !group.gpu().nodes.empty() &&
         !any_of(group.gpu().nodes, [](const DeviceNode& n) { return n.exists; })) ||
        any_of(group.gpu().nodes, [](const DeviceNode& n) { return n.access == DeviceNode::Blocked; });
    if ((scheduled && (has_others || withheld)) ||
        ((has_others || given_another) && withheld)) // Given some of the machine's GPUs, on purpose.
        finding = Finding{Code::GpuUnserved, Severity::Note, group.gpu(),
                          format("{} {} not given to this {}", group.name(), group.gpus.size() == 1 ? "was" : "were",
                                 scheduled ? "job" : "process")};
    verdict.explained.insert(group.dedicated.begin(), group.dedicated.end());
    verdict.explained.insert(group.general.begin(), group.general.end());
    for (const Driver& driver : facts.drivers)
        if (could_serve(driver, group.gpu()) && is_unfit(facts, driver, group.gpu()))
            verdict.explained.insert(&driver);
    verdict.add(*finding);
}

/// Root gets a device that others do not: it opens any node, and NVIDIA's driver makes what is missing.
void judge_served_for_root(const Facts& facts, Verdict& verdict, const Group& group) {
    const bool made_by_the_probe =
        group.out_of_tree() && !group.gpu().users_can_make_nodes &&
        (!group.gpu().helper_module_loaded || any_of(group.gpu().nodes, [&](const DeviceNode& n) {
            return !n.exists && n.path == group.out_of_tree()->helper_node;
        }));
    const bool caller_loses = any_of(facts.drivers, [&](const Driver& driver) {
        const Experiment* as_caller = driver.experiment(Experiment::AsCaller);
        return as_caller && could_serve(driver, group.gpu()) &&
               as_caller->probe.device_count() < driver.probe.device_count();
    });
    if (auto finding = made_by_the_probe ? first_broken_link(facts, group)
                       : caller_loses    ? judge_permission(facts, group)
                                         : std::nullopt) {
        finding->details.emplace_back(
            made_by_the_probe
                ? "That was so before this scan, which ran as root and may have mended it until the next boot."
                : "It works for root.");
        verdict.add(*finding);
    }
}

bool is_idle_gpu_driver(const Facts& facts, const Driver& driver) {
    return driver.vendor && driver.vendor->kind == Vendor::Gpu && !driver.probe.works() &&
           registration_of(facts, driver);
}

void judge_wsl_container(const Facts& facts, Verdict& verdict) {
    const Driver* idle = first_where(facts.drivers, [&](const Driver& d) {
        const GpuMaker* maker = find_gpu_maker(vendor_of(d).gpu_maker);
        return is_idle_gpu_driver(facts, d) && !(maker && maker->wsl_gap);
    });
    if (!facts.hardware.wsl_lacks_gpu_node || facts.hardware.sandbox.empty() || !idle)
        return;
    verdict.add(
        {Code::DeviceNodeMissing,
         error_if(!any_device_offered(facts)),
         {Subject::File, "/dev/dxg"},
         "this container on WSL was not given /dev/dxg",
         {format(
             "On WSL, {} reaches the GPU through that node and the libraries in /usr/lib/wsl, not through /dev/dri.",
             idle->id)},
         {{"Start it with both:",
           {},
           {format("{} run --device /dev/dxg -v /usr/lib/wsl:/usr/lib/wsl",
                   facts.hardware.sandbox == "Podman" ? "podman" : "docker")}}}});
}

Group group_for(const Facts& facts, const Gpu& gpu) {
    Group group;
    group.maker = find_gpu_maker(gpu.maker);
    for (const Driver& driver : facts.drivers)
        if (driver.native && could_serve(driver, gpu) && !is_unfit(facts, driver, gpu) &&
            (driver.vendor->kind == Vendor::Gpu || registration_of(facts, driver)))
            (driver.vendor->kind == Vendor::Gpu ? group.dedicated : group.general).push_back(&driver);
    return group;
}

void judge_listed_twice(const Facts& facts, Verdict& verdict, const Gpu& gpu) {
    const Loader* windows_own = first_where(facts.loaders, [](const Loader& l) { return l.traits().reads_registry; });
    const Loader* loader = windows_own ? windows_own : default_loader(facts);
    std::vector<const Driver*> drivers = drivers_serving(facts, gpu);
    erase_where(drivers, [&](const Driver* driver) { return !loader || !loader_offers(facts, *loader, *driver); });
    if (drivers.size() < 2)
        return;
    Finding finding{Code::GpuListedTwice, Severity::Note, gpu,
                    format("{} appears under {}, and is one device", gpu.name, ids_phrase(drivers))};
    for (const Driver* driver : drivers)
        if (const Vendor& vendor = vendor_of(*driver); !vendor.harm_of_repeating.empty()) {
            finding.severity = Severity::Warning;
            finding.details = {
                format("This GPU has its own driver, and does not need {}. {}", driver->id, vendor.harm_of_repeating)};
            finding.remedy = {
                {format("removes {}", driver->id),
                 user_command(facts, {"powershell", format("Get-AppxPackage {} | Remove-AppxPackage",
                                                           split(vendor.windows_app_package, '_').front())})}};
        }
    verdict.add(finding);
}

} // namespace

Verdict judge_gpus(const Facts& facts, const DriverSet& explained) {
    Verdict verdict;
    std::map<std::tuple<bool, std::string, std::string, const Generation*>, Group> groups;
    for (const Gpu& gpu : facts.hardware.gpus) {
        if (is_stopped(gpu))
            continue;
        if (is_passthrough_module(gpu.module)) {
            verdict.add({Code::GpuUnserved, Severity::Note, gpu,
                         format("{} is kept for a virtual machine, by {}", gpu.name, gpu.module)});
            continue;
        }
        const auto key = std::tuple(drivers_serving(facts, gpu).empty(), gpu.maker, gpu.module, generation_of(gpu));
        groups.try_emplace(key, group_for(facts, gpu)).first->second.gpus.push_back(&gpu);
        judge_listed_twice(facts, verdict, gpu);
    }
    for (const auto& [key, group] : groups) {
        if (std::get<0>(key))
            judge_unserved(facts, verdict, group, explained);
        else if (facts.process.elevated && !facts.host.windows)
            judge_served_for_root(facts, verdict, group);
    }
    if (const Strings& made = facts.hardware.nodes_made_by_probes; !made.empty())
        verdict.add({Code::DeviceNodeMissing,
                     Severity::Note,
                     {Subject::File, made.front()},
                     format("while it was probed, a driver created {}, as it does for any program with these rights",
                            listed(made))});
    judge_wsl_container(facts, verdict);
    const bool has_a_gpu = any_of(facts.drivers, [](const Driver& driver) { return driver.probe.offers_a_gpu(); });
    for (const GpuMaker& maker : gpu_makers())
        if (maker.wsl_gap && !has_a_gpu &&
            (has(facts.hardware.makers_without_opencl_in_wsl, maker.name) ||
             (facts.hardware.wsl && any_of(facts.drivers, [&](const Driver& d) {
                  return is_idle_gpu_driver(facts, d) && d.vendor->gpu_maker == maker.name;
              }))))
            verdict.add({Code::GpuNoDriver,
                         error_if(!any_device_offered(facts)),
                         {Subject::File, "/dev/dxg"},
                         format("{} has no OpenCL driver for WSL 2", maker.name),
                         {std::string(maker.wsl_gap->detail)},
                         {{std::string(maker.wsl_gap->remedy)}}});
    return verdict;
}

} // namespace icd
