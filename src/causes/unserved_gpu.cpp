// The last word on a GPU whose links are sound: it has no driver, or its driver turns it down.
#include "advice/system.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/evidence.h"
#include "causes/gpu_advice.h"
#include "causes/gpu_group.h"
#include "causes/gpu_support.h"
#include "causes/loss.h"
#include "knowledge/generations.h"
#include "knowledge/sandboxes.h"
#include "knowledge/vendors.h"
#include "query/loaders.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

std::string advice_for_declining(const Facts& facts, const Gpu& gpu) {
    if (gpu.awaits_restart)
        return "Restart Windows: this adapter is waiting for that.";
    if (facts.host.windows)
        return "Check that this release of the driver supports the GPU, and look at the adapter in Device Manager.";
    if (facts.hardware.selinux_enforcing)
        return "SELinux is enforcing: look for denials with ausearch -m avc. Then check that this release supports the "
               "GPU.";
    return "Check that this release of the driver supports the GPU, and look in the kernel's log.";
}

Finding describe_declining(const Facts& facts, const Group& group) {
    const Driver& driver = *group.dedicated.front();
    const Strings parts = missing_parts(driver, driver.probe);
    const std::string answer = driver.probe.works() ? "it lists only other devices" : how_it_declined(driver.probe);
    Finding finding{parts.empty() ? Code::GpuUnserved : Code::DependencyMissing, error_if(!driver.probe.works()),
                    driver, format("{} is installed, but does not offer {}", driver.id, group.name())};
    if (parts.empty()) {
        finding.details = {format(
            "{} {}.", facts.host.windows ? "When asked," : "The kernel module, nodes and permissions look right, but",
            answer)};
        finding.remedy = {{advice_for_declining(facts, group.gpu())}};
        add_late_model_lead(facts, group.gpu(), driver, finding);
    } else {
        finding.details = {format("It opens {} itself, which is missing or damaged; {}.", listed(parts), answer)};
        finding.remedy = {{"Install the rest of this driver's packages."}};
    }
    if (!facts.host.windows && !generation_of(group.gpu()))
        finding.details.emplace_back(
            "This GPU is not in icd-doctor's table. It may be newer than that, and than this driver.");
    add_evidence(facts, driver.probe, finding);
    return finding;
}

/// A driver for several makers that is installed, and tries and fails, needs mending rather than company.
std::optional<Finding> describe_failing_general_driver(const Facts& facts, const Group& group) {
    for (const Driver* driver : group.general) {
        Finding finding{Code::GpuUnserved, error_if(!any_device_offered(facts)), *driver,
                        format("{} is installed, but does not offer {}", driver->id, group.name())};
        if (driver->probe.ending == Probe::Finished && add_evidence(facts, driver->probe, finding) != Lead::None)
            return finding;
    }
    return std::nullopt;
}

Finding describe_no_driver(const Facts& facts, const Group& group) {
    const Gpu& gpu = group.gpu();
    Finding finding{Code::GpuNoDriver, error_if(!any_device_offered(facts)), gpu,
                    format("no OpenCL driver is installed for {}", group.name())};
    if (facts.host.windows) {
        const std::string_view site = group.maker ? group.maker->windows_download : "";
        finding.remedy = {{format("Install the display driver from {}. Windows' basic one has no OpenCL.",
                                  site.empty() ? "its maker" : site)}};
        return finding;
    }
    std::vector<const Driver*> installed = group.dedicated;
    append(installed, group.general);
    if (!installed.empty())
        finding.summary = format("no installed OpenCL driver offers {}", group.name());
    for (const Driver* driver : installed) {
        finding.details.push_back(
            evidence(format("{}: {}", driver->id,
                            driver->probe.works() ? "it lists only other devices" : how_it_declined(driver->probe))));
        if (driver->probe.recording)
            append(finding.details, own_words(driver->probe.recording->output, format("{} printed:", driver->id)));
    }
    if (const Generation* generation = generation_of(gpu))
        finding.details.emplace_back(trim(format("This GPU is {}{}. {}", generation_phrase(gpu, *generation),
                                                 generation->drivers.empty() && gpu.compatible.empty()
                                                     ? format(", which {}'s OpenCL runtime does not serve", gpu.maker)
                                                     : "",
                                                 generation->remark)));
    finding.details.emplace_back(module_needed(gpu));
    const Sandbox* sandbox = group.out_of_tree() ? find_sandbox(facts.hardware.sandbox) : nullptr;
    const std::vector<Advice> installation =
        ways_to_serve(facts, gpu, group.dedicated.empty() ? nullptr : group.dedicated.front());
    if (sandbox && sandbox->brings_the_library)
        finding.remedy = {update_advice(facts, *sandbox, gpu)};
    else if (sandbox)
        finding.remedy = with_alternative(
            {{format("Inside {}, the host supplies the library:", sandbox->name),
              {},
              {std::string(sandbox->with_toolkit)}}},
            installation,
            "If you pass the device nodes in by hand instead, the library here must be of exactly the host's release.");
    else
        finding.remedy = installation;

    return finding;
}

/// Of an unknown release, the likeliest cause is that the maker has handed the GPU to another runtime.
bool lacks_the_legacy_runtime(const Facts& facts, const Group& group) {
    const Generation* generation = facts.host.windows ? nullptr : generation_of(group.gpu());
    return generation && generation->drivers.size() > 1 && !any_of(group.dedicated, [&](const Driver* driver) {
               return driver->vendor->id == generation->drivers.back().vendor || !release_of(facts, *driver).empty();
           });
}

bool has_unreadable_driver(const Facts& facts, const Gpu& gpu) {
    return any_of(facts.sources, [&](const EntrySource& source) {
        return any_of(source.entries, [&](const Entry& entry) {
            const Vendor* vendor = vendor_of_library(file_name(entry.literal.path));
            return entry.literal.kind == Library::Denied && vendor && vendor->gpu_maker == gpu.maker;
        });
    });
}

std::optional<Finding> explain_unserved_gpu(const Facts& facts, const Loss& loss) {
    const Group group = group_of(facts, loss);
    if (group.dedicated.empty()) {
        if (has_unreadable_driver(facts, group.gpu())) // Its entry has the finding.
            return Finding{Code::GpuUnserved, Severity::Note, group.gpu(),
                           format("the driver for {} cannot be read", group.name())};
        const std::optional<Finding> failing = describe_failing_general_driver(facts, group);
        return failing ? *failing : describe_no_driver(facts, group);
    }
    return lacks_the_legacy_runtime(facts, group) ? describe_no_driver(facts, group) : describe_declining(facts, group);
}

} // namespace

Cause unserved_gpu_cause() {
    return {.explains = {Symptom::GpuUnserved}, .explain = explain_unserved_gpu, .reads_a_recording = true};
}

} // namespace icd
