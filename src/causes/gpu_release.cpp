// A release of a driver that does not know the GPU: by our table of generations, or as trials show it.
#include "advice/entries.h"
#include "advice/variables.h"
#include "base/escape.h"
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/findings.h"
#include "causes/gpu_advice.h"
#include "causes/gpu_support.h"
#include "causes/loss.h"
#include "knowledge/generations.h"
#include "knowledge/vendors.h"
#include "query/entries.h"
#include "query/gpus.h"
#include "query/loaders.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

constexpr size_t most_gpus_left_out = 4;

/// ROCm turns down a GPU that it does not know, and may abort for all the others too.
std::vector<Trial> trials_for_unknown_gpus(const Facts& facts, const Loss& loss) {
    const std::vector<const Gpu*>& gpus = loss.gpus;
    if (!loss.driver || loss.failure().works() || loss.failure().ending == Probe::TimedOut || gpus.empty() ||
        vendor_of(*loss.driver).disguise_variable.empty())
        return {};
    const Vendor& vendor = vendor_of(*loss.driver);
    const std::string chooser(vendor.device_variable);
    std::vector<Trial> trials;
    for (size_t i = 0; i < std::min(gpus.size(), most_gpus_left_out); ++i) {
        Strings others;
        for (const Gpu* other : gpus)
            if (other->kfd_index && other->gfx_target != gpus[i]->gfx_target)
                others.push_back(std::to_string(*other->kfd_index));
        if (!others.empty() && !facts.process.variable(chooser))
            trials.push_back({"LeaveOut", {{chooser, join(others, ",")}}});
    }
    const Generation* generation = generation_of(*gpus.front());
    const bool are_alike = !any_of(gpus, [&](const Gpu* gpu) { return generation_of(*gpu) != generation; });
    if (are_alike && generation && !generation->passes_for.empty() && gpus.front()->kfd_index)
        trials.push_back({"Disguise", {{std::string(vendor.disguise_variable), std::string(generation->passes_for)}}});
    return trials;
}

/// Their packages tell their releases.
Strings drivers_of_unknown_release(const Facts& facts, const Loss& loss) {
    Strings files;
    for (const Driver& driver : facts.drivers)
        if (driver.origin.release.empty() &&
            any_of(loss.gpus, [&](const Gpu* gpu) { return is_dedicated_to(driver, *gpu); }))
            files.push_back(driver.real_path);
    return files;
}

/// Empty unless that trial gave the driver a device.
std::vector<Advice> way_round(const Facts& facts, const Driver& driver, std::string_view purpose) {
    const std::optional<Loss> loss = loss_in_listing(facts, driver);
    const Experiment* cure = loss ? cure_by(*loss, purpose) : nullptr;
    if (!cure || cure->changes.empty())
        return {};
    const auto& [name, value] = *cure->changes.begin();
    return {variable_advice(
        facts, name, value,
        purpose == "LeaveOut"
            ? format("hides that GPU; probed so, the driver offers {}", devices_phrase(cure->probe, ""))
            : "makes the driver list the GPU as another; that is unsupported, and it may compute wrongly")};
}

std::string span_of_support(const Support& support, bool is_too_old) {
    if (is_too_old)
        return format("It is first listed in release {}.", support.first);
    return support.last_branch.empty() ? format("Releases from {} on do not serve it.", support.dropped_in)
                                       : format("The last branch that serves it is {}.", support.last_branch);
}

Finding describe_wrong_release(const Facts& facts, const Gpu& gpu, const Driver& driver) {
    const Generation& generation = *generation_of(gpu);
    const Support& support = *generation.support_by(driver.vendor->id);
    const std::string release = release_of(facts, driver);
    const bool is_too_old = support.is_too_old(release);
    const bool has_successor = generation.drivers.size() > 1;
    const bool harms_others = driver.probe.died() && registration_of(facts, driver);
    Finding finding{
        has_successor ? Code::GpuNoDriver : Code::GpuUnsupported,
        error_if(!any_device_offered(facts) || harms_others || (!has_successor && !driver.probe.works())),
        driver,
        format(is_too_old ? "{} {} is older than {}" : "{} {} has dropped {}", title_of(*driver.vendor), release,
               gpu.name),
        {format("This GPU is {}. {}", generation_phrase(gpu, generation), span_of_support(support, is_too_old)),
         std::string(generation.remark)}};
    if (driver.probe.died())
        finding.details.emplace_back(
            format("The driver {}, and takes every OpenCL program with it.", describe_death(driver.probe)));
    const std::vector<Advice> leaving_out = way_round(facts, driver, "LeaveOut");
    finding.remedy = leaving_out;
    if (facts.host.windows) {
        finding.remedy.push_back({format("Install a driver for this GPU from {}.", driver.vendor->download)});
    } else {
        finding.details.emplace_back(module_needed(gpu));
        append(finding.remedy, ways_to_serve(facts, gpu, &driver));
    }
    append(finding.remedy, way_round(facts, driver, "Disguise"));
    if (driver.probe.died() && leaving_out.empty())
        finding.remedy.push_back(disable_advice(facts, driver));
    return finding;
}

std::optional<Finding> explain_wrong_release(const Facts& facts, const Loss& loss) {
    for (const Gpu* gpu : loss.gpus)
        if (const Driver* wrong = is_stopped(*gpu) ? nullptr : driver_of_wrong_release(facts, *gpu);
            wrong && (!loss.driver || loss.driver == wrong))
            return describe_wrong_release(facts, *gpu, *wrong);
    return std::nullopt;
}

std::optional<Finding> explain_bad_disguise(const Facts& facts, const Loss& loss) {
    const std::string name(vendor_of(*loss.driver).disguise_variable);
    const auto value = name.empty() ? std::nullopt : facts.process.variable(name);
    if (!value || loss.gpus.empty() || gfx_major_in(*value))
        return std::nullopt;
    return Finding{Code::EnvInvalid,
                   Severity::Error,
                   {Subject::Variable, name},
                   format("{} is not three numbers, such as 10.3.0", name),
                   {evidence(format("{}={}", name, quoted_bytes(*value)))},
                   {variable_advice(facts, name, std::nullopt)}};
}

std::optional<Finding> explain_unknown_gpu(const Facts& facts, const Loss& loss) {
    const Driver& driver = *loss.driver;
    Finding finding = finding_for(facts, loss, Code::GpuUnsupported,
                                  format("{} loses all its GPUs, because it cannot handle one of them", driver.id));
    finding.details = {format("With all of them, {}.", how_it_failed(loss))};
    finding.remedy = way_round(facts, driver, "LeaveOut");
    if (!finding.remedy.empty())
        return finding;
    if (auto invalid = explain_bad_disguise(facts, loss))
        return invalid;
    const std::vector<Advice> disguising = way_round(facts, driver, "Disguise");
    if (disguising.empty() || loss.gpus.empty())
        return std::nullopt;
    const Gpu& gpu = *loss.gpus.front();
    return Finding{Code::GpuUnsupported,
                   Severity::Error,
                   driver,
                   format("this release of {} does not know {} ({})", driver.id, gpu.name, gfx_name(gpu.gfx_target)),
                   {},
                   {{"Install a newer release."}, disguising.front()}};
}

} // namespace

Cause wrong_release_cause() {
    return {{Symptom::Dies, Symptom::NoDevice, Symptom::MissesGpu, Symptom::GpuUnserved},
            explain_wrong_release,
            trials_for_unknown_gpus,
            drivers_of_unknown_release};
}

/// It goes by the trials of the cause above.
Cause unknown_gpu_cause() {
    return {{Symptom::Dies, Symptom::NoDevice}, explain_unknown_gpu};
}

} // namespace icd
