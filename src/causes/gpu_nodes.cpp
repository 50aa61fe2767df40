// Rules for a GPU's device nodes: whether they exist, and who may open them.

#include "advice/nodes.h"
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/gpu_group.h"
#include "causes/loss.h"

namespace icd {
namespace {

std::string paths_of(const std::vector<const DeviceNode*>& nodes) {
    return listed(mapped(nodes, [](const DeviceNode* node) { return node->path; }));
}

std::optional<Finding> explain_missing_nodes(const Facts& facts, const Loss& loss) {
    const Group group = group_of(facts, loss);
    const auto nodes = group.nodes_where([](const DeviceNode& node) { return !node.exists; });
    if (nodes.empty() || !group.has_a_driver())
        return std::nullopt;
    Finding finding{Code::DeviceNodeMissing,
                    Severity::Error,
                    {Subject::File, nodes.front()->path},
                    format("{} {} not exist", paths_of(nodes), nodes.size() == 1 ? "does" : "do"),
                    {format("The driver reaches {} through {}.", group.name(), nodes.size() == 1 ? "it" : "them")},
                    node_advice(facts, nodes, group.out_of_tree())};

    return with_roots_exception(loss, finding);
}

std::optional<Finding> explain_node_permission(const Facts& facts, const Loss& loss) {
    const Group group = group_of(facts, loss);
    const auto denied = group.nodes_where([](const DeviceNode& node) {
        return node.access == DeviceNode::Denied || node.caller_shut_out ||
               (node.access == DeviceNode::Blocked && node.group_is_unmapped);
    });
    const auto blocked = group.nodes_where([](const DeviceNode& node) { return node.access == DeviceNode::Blocked; });
    const Account& user = facts.process.person();
    const auto& nodes = denied.empty() ? blocked : denied;
    if (nodes.empty() || !group.has_a_driver())
        return std::nullopt;
    Finding finding{Code::DevicePermission,
                    Severity::Error,
                    {Subject::File, nodes.front()->path},
                    format("{} may not open {}, and so cannot use {}", user.name, paths_of(nodes), group.name())};
    for (const DeviceNode* node : nodes)
        finding.details.push_back(
            evidence(format("{}  mode {:04o}, group {}", node->path, node->mode & 07777, node->group_name)));
    if (denied.empty())
        finding.details.emplace_back("The mode allows it, so a control group or a security policy forbids it.");
    // In a unit, one drop-in is to open them all.
    finding.remedy = node_advice(facts, group.nodes_where([](const DeviceNode& node) {
        return node.access != DeviceNode::Granted || node.caller_shut_out;
    }),
                                 group.out_of_tree());

    return with_roots_exception(loss, finding);
}

} // namespace

Cause missing_nodes_cause() {
    return {{Symptom::GpuUnserved, Symptom::OnlyForRoot}, explain_missing_nodes};
}

Cause node_permission_cause() {
    return {{Symptom::GpuUnserved, Symptom::OnlyForRoot}, explain_node_permission};
}

} // namespace icd
