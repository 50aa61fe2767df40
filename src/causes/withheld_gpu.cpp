// GPUs that somebody has kept from this process on purpose: for a virtual machine, another job or another container.
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/gpu_group.h"
#include "causes/gpu_support.h"
#include "causes/loss.h"
#include "knowledge/gpu_makers.h"
#include "query/gpus.h"
#include "query/variables.h"
#include "wording/phrases.h"

namespace icd {
namespace {

std::optional<Finding> explain_virtual_machine(const Facts& /*facts*/, const Loss& loss) {
    const Gpu& gpu = *loss.gpus.front();
    if (!is_passthrough_module(gpu.module))
        return std::nullopt;
    return Finding{Code::GpuUnserved, Severity::Note, gpu,
                   format("{} {} kept for a virtual machine, by {}", name_of(loss.gpus),
                          loss.gpus.size() == 1 ? "is" : "are", gpu.module)};
}

std::optional<Finding> explain_withheld_gpu(const Facts& facts, const Loss& loss) {
    const Group group = group_of(facts, loss);
    const Gpu& gpu = group.gpu();
    const bool is_in_a_job = is_scheduled(facts.process);
    const bool has_others = any_of(group.dedicated, [](const Driver* driver) { return driver->probe.works(); });
    const bool was_given_another =
        !facts.hardware.sandbox.empty() &&
        any_of(facts.hardware.gpus, [&](const Gpu& other) { return !drivers_serving(facts, other).empty(); });
    const Strings modules = modules_for(gpu);
    const bool has_its_modules = (modules.empty() || has(modules, gpu.module)) && gpu.helper_module_loaded;
    const auto is_absent = [](const DeviceNode& node) { return !node.exists; };
    const bool is_withheld =
        (group.has_a_driver() && has_its_modules && !group.nodes_where(is_absent).empty()) ||
        (was_given_another && !gpu.nodes.empty() && count_where(gpu.nodes, is_absent) == gpu.nodes.size()) ||
        any_of(gpu.nodes, [](const DeviceNode& node) { return node.access == DeviceNode::Blocked; });
    if (!(is_in_a_job && has_others) && !(is_withheld && (is_in_a_job || has_others || was_given_another)))
        return std::nullopt;
    return Finding{Code::GpuUnserved, Severity::Note, gpu,
                   format("{} {} not given to this {}", group.name(), loss.gpus.size() == 1 ? "was" : "were",
                          is_in_a_job ? "job" : "process")};
}

} // namespace

Cause virtual_machine_cause() {
    return {{Symptom::GpuUnserved}, explain_virtual_machine};
}

Cause withheld_gpu_cause() {
    return {{Symptom::GpuUnserved}, explain_withheld_gpu};
}

} // namespace icd
