#include "causes/gpu_group.h"

#include "base/ranges.h"
#include "causes/gpu_support.h"
#include "query/entries.h"
#include "query/gpus.h"
#include "wording/phrases.h"

namespace icd {

std::string Group::name() const {
    return name_of(gpus);
}

std::vector<const DeviceNode*> Group::nodes_where(const std::function<bool(const DeviceNode&)>& test) const {
    std::vector<const DeviceNode*> nodes;
    for (const Gpu* each : gpus)
        for (const DeviceNode& node : each->nodes) {
            const bool is_needed = !dedicated.empty() || starts_with(node.path, "/dev/dri/");
            if (is_needed && test(node) &&
                !any_of(nodes, [&](const DeviceNode* known) { return known->path == node.path; }))
                nodes.push_back(&node);
        }
    return nodes;
}

Group group_of(const Facts& facts, const Loss& loss) {
    Group group{loss.gpus};
    const Gpu& gpu = group.gpu();
    group.maker = find_gpu_maker(gpu.maker);
    for (const Driver& driver : facts.drivers) {
        if (!driver.native || !could_serve(driver, gpu) || is_unfit(facts, driver, gpu))
            continue;
        if (is_dedicated_to(driver, gpu))
            group.dedicated.push_back(&driver);
        else if (registration_of(facts, driver))
            group.general.push_back(&driver);
    }
    return group;
}

Finding with_roots_exception(const Loss& loss, Finding finding) {
    if (loss.symptom == Symptom::OnlyForRoot)
        finding.details.emplace_back(
            finding.code == Code::DevicePermission
                ? "It works for root."
                : "That was so before this scan, which ran as root and may have mended it until the next boot.");
    return finding;
}

} // namespace icd
