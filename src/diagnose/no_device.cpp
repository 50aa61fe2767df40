// The rule for a machine that has no device, for a reason that no other rule has found.
#include "advice/entries.h"
#include "advice/packages.h"
#include "advice/system.h"
#include "base/ranges.h"
#include "diagnose/rules.h"
#include "knowledge/sandboxes.h"
#include "knowledge/vendors.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/loaders.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

Details why_each_driver_is_idle(const Facts& facts) {
    Details lines;
    for (const Driver& driver : facts.drivers) {
        const Probe& probe = driver.probe;
        const std::string why = probe.works()
                                    ? "it has a device, but is not in service"
                                    : format("{}{}", probe.ending == Probe::NotRun ? "not probed, since " : "",
                                             how_listing_ended(probe, driver.library));
        lines.push_back(evidence(format("{}: {}", driver.id, why)));
        if (registration_of(facts, driver))
            append(lines, own_words(probe.output, format("{} printed:", driver.id)));
    }
    return lines;
}

Strings lines_to_pass_a_gpu(const Sandbox& sandbox) {
    Strings lines{std::string(sandbox.with_toolkit)};
    add_once(lines, with_nodes(sandbox, {"/dev/dri"}));
    return lines;
}

std::vector<Advice> ways_to_get_a_device(const Facts& facts) {
    std::vector<Advice> remedy;
    const EntrySource* source = first_where(facts.sources, [](const EntrySource& s) { return s.role.primary; });
    for (const Driver& driver : facts.drivers)
        if (source && driver.probe.works() && !registration_of(facts, driver) && driver.probe.oddities.empty() &&
            driver.standing != Driver::Simulator)
            remedy.push_back(fix_advice(facts, *source, format("puts {} in service", driver.id), nullptr,
                                        {"--driver", driver.real_path}));
    if (!remedy.empty() &&
        any_of(facts.drivers, [](const Driver& d) { return d.probe.works() && d.standing == Driver::Regular; }))
        return remedy;
    if (const Sandbox* sandbox = find_sandbox(facts.hardware.sandbox); sandbox && facts.hardware.gpus.empty())
        remedy.push_back(
            {format("No GPU is visible inside {}. To pass one in:", sandbox->name), {}, lines_to_pass_a_gpu(*sandbox)});
    for (const Vendor& vendor : vendors())
        if (source && mounted_at_start(facts, std::string(vendor.mounted_as)))
            remedy.push_back(
                {format("{}'s container runtime mounts its driver, but adds no entry. For that, add to the Dockerfile:",
                        vendor.gpu_maker),
                 {},
                 {format("RUN mkdir -p /etc/OpenCL/vendors && echo {} > /etc/OpenCL/vendors/{}", vendor.mounted_as,
                         vendor.entry_name)}});
    remedy.push_back({"Install your GPU's OpenCL driver. If it is in an unusual place, name that with --search."});
    for (const Vendor& vendor : vendors()) {
        if (!vendor.is_last_resort || facts.host.windows || is_installed(facts, vendor))
            continue;
        remedy.push_back({format("{} runs OpenCL on the processor:", vendor.title)});
        append(remedy, install_advice(facts, vendor, "Most distributions package it."));
    }
    return remedy;
}

} // namespace

Verdict judge_no_device(const Facts& facts, const Findings& so_far) {
    Verdict verdict;
    const Loader* loader = default_loader(facts);
    const bool unknowable =
        loader && facts.host.offline && (loader->traits().reads_registry || !awaited_by(facts, *loader).empty());
    if (!loader || unknowable || any_device_offered(facts) || count_of(so_far, Severity::Error) > 0)
        return verdict;
    Details details = why_each_driver_is_idle(facts);
    if (!facts.searched.empty())
        details.emplace_back(format("Drivers were sought in {}.", listed(facts.searched)));
    verdict.add({Code::NoUsableDevice, Severity::Error, *loader,
                 facts.drivers.empty() ? "no OpenCL driver is installed" : "no driver in service has a device", details,
                 ways_to_get_a_device(facts)});
    return verdict;
}

} // namespace icd
