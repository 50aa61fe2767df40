// Rules for a GPU's device nodes: whether they exist, and who may open them.

#include "advice/commands.h"
#include "advice/cures.h"
#include "advice/system.h"
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/gpu_group.h"
#include "causes/loss.h"
#include "knowledge/sandboxes.h"
#include <set>

namespace icd {
namespace {

std::string paths_of(const std::vector<const DeviceNode*>& nodes) {
    return listed(mapped(nodes, [](const DeviceNode* node) { return node->path; }));
}

std::vector<Advice> pass_through_advice(const Facts& facts, const Group& group,
                                        const std::vector<const DeviceNode*>& nodes) {
    const Sandbox* sandbox = find_sandbox(facts.hardware.sandbox);
    if (!sandbox)
        return {};
    Strings paths;
    for (const DeviceNode* node : nodes)
        add_once(paths, starts_with(node->path, "/dev/dri/") ? "/dev/dri" : node->path);
    const std::string flags = group.out_of_tree() ? std::string(sandbox->with_toolkit) : with_nodes(*sandbox, paths);
    return {{format("This is inside {}. Start it with the GPU:", sandbox->name), {}, {flags}}};
}

std::vector<Advice> group_advice(const Facts& facts, const Account& user, const DeviceNode& node) {
    const Sandbox* sandbox = find_sandbox(facts.hardware.sandbox);
    if (node.group_is_unmapped && sandbox && sandbox->loses_hosts_groups)
        return {{format("Rootless {} cannot keep the host's groups. Run the program as the container's root, and on "
                        "the host give your own account the node:",
                        sandbox->name),
                 {},
                 {"sudo setfacl -m u:$USER:rw " + shell_word(node.path, Shell::Sh)}}};
    if (node.group_is_unmapped)
        return {{"The node's group is the host's, and has no number in this rootless container. Join that group on the "
                 "host, and start the container with:",
                 {},
                 {"podman run --group-add keep-groups"}}};
    const bool folder = ends_with(node.path, "/");
    if (folder || (node.mode & 0060) != 0060 || node.group == 0)
        return {{"until the next boot; a udev rule makes it last",
                 root_command(facts, {"chmod", folder ? "a+rx" : "a+rw"}, {node.path})}};
    if (has(user.groups, node.group))
        return {{format("{} joined {} after this login began. Log out and in again.", user.name, node.group_name)},
                {"for this shell alone", user_command(facts, {"newgrp"}, {node.group_name})}};
    if (const auto option = option_advice(
            facts, format("users.users.{}.extraGroups = [ {} ];", nix_name(user.name), nix_string(node.group_name))))
        return {*option};
    const std::string number = std::to_string(node.group);
    std::vector<Advice> advice;
    if (node.group_name == number)
        advice.push_back(
            {"the group has no name yet", root_command(facts, {"groupadd", "-g", number, "gpu" + number})});
    advice.push_back(advice_for(facts, JoinGroup{user.name, node.group_name}, "then log out and in again"));
    if (sandbox && !sandbox->with_group.before.empty()) {
        advice.push_back({format("Inside {}, the group is given at the start:", sandbox->name),
                          {},
                          {sandbox->with_group.around(sandbox->names_the_group ? number : "")}});
        append(advice, dockerfile_advice(facts, and_then(user_command(facts, {"groupadd", "-o", "-g", number, "gpu"}),
                                                         user_command(facts, {"usermod", "-aG", "gpu"}, {user.name}))));
    }
    return advice;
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
                    pass_through_advice(facts, group, nodes)};
    finding.remedy.push_back(
        {facts.hardware.sandbox.empty() ? "makes the nodes" : "on the host, if they are missing there too",
         root_command(facts, words(group.out_of_tree() ? group.out_of_tree()->node_command : "udevadm trigger"))});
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
    std::set<unsigned> advised;
    for (const DeviceNode* node : nodes) {
        finding.details.push_back(
            evidence(format("{}  mode {:04o}, group {}", node->path, node->mode & 07777, node->group_name)));
        if (!denied.empty() && (advised.insert(node->group).second || node->group == 0))
            append(finding.remedy, group_advice(facts, user, *node));
    }
    if (denied.empty()) {
        finding.details.emplace_back("The mode allows it, so a control group or a security policy forbids it.");
        finding.remedy = pass_through_advice(facts, group, nodes);
        finding.remedy.push_back({"On a cluster, ask the scheduler for a GPU."});
    }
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
