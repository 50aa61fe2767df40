// Rules for GPUs that are no loss of one driver: one that is listed twice, nodes that a probe made, and WSL.
#include "query/gpus.h"
#include "advice/commands.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "diagnose/rules.h"
#include "knowledge/generations.h"
#include "knowledge/gpu_makers.h"
#include "knowledge/vendors.h"
#include "query/entries.h"
#include "query/loaders.h"
#include "wording/phrases.h"

namespace icd {
namespace {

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

Verdict judge_gpus(const Facts& facts) {
    Verdict verdict;
    for (const Gpu& gpu : facts.hardware.gpus)
        judge_listed_twice(facts, verdict, gpu);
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
