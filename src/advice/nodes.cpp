#include "advice/nodes.h"

#include "advice/commands.h"
#include "advice/confinement.h"
#include "advice/cures.h"
#include "advice/system.h"
#include "base/paths.h"
#include "base/ranges.h"

#include <set>

namespace icd {
namespace {

using Nodes = std::vector<const DeviceNode*>;

const DeviceNode* on_the_host(const Facts& facts, const DeviceNode& node) {
    return facts.service
               ? first_where(facts.service->host_nodes, [&](const DeviceNode& n) { return n.path == node.path; })
               : nullptr;
}

bool is_closed_by_mode(const DeviceNode& node) {
    return node.access == DeviceNode::Denied || node.caller_shut_out ||
           (node.access == DeviceNode::Blocked && node.group_is_unmapped);
}

/// All that stands between the unit and the node, though the first obstacle hides the others.
Strings unit_settings_for(const Facts& facts, const Service& unit, const DeviceNode& node) {
    const DeviceNode* outside = on_the_host(facts, node);
    const bool is_hidden =
        !node.exists && has(unit.hardening, "PrivateDevices") && (outside || node.is_known_to_kernel);
    const DeviceNode& real = outside ? *outside : node;
    Strings settings;
    if (is_hidden)
        settings.emplace_back("PrivateDevices=no");
    else if (!node.exists)
        return outside ? Strings{"BindPaths=" + unit_word(node.path)} : Strings();
    const bool is_for_its_group = real.exists ? (real.mode & 0066) == 0060 && real.group != 0 && !real.group_is_unmapped
                                              : is_within(node.path, "/dev/dri") || node.path == "/dev/kfd";
    if (is_for_its_group && !unit.is_users_unit && facts.process.user.id != 0 &&
        (is_closed_by_mode(node) || (is_hidden && !has(facts.process.groups, real.group))))
        settings.push_back("SupplementaryGroups=" + unit_word(real.exists ? real.group_name : "render"));
    if (has(unit.refused_nodes, node.path) || (is_hidden && !outside) ||
        (node.access == DeviceNode::Blocked && !node.group_is_unmapped))
        settings.push_back(format("DeviceAllow={} rw", unit_word(node.path)));
    return settings;
}

std::vector<Advice> pass_through_advice(const Facts& facts, const Sandbox& sandbox, const Nodes& nodes,
                                        const OutOfTreeModule* module) {
    Strings paths;
    for (const DeviceNode* node : nodes)
        add_once(paths, starts_with(node->path, "/dev/dri/") ? "/dev/dri" : node->path);
    const std::string flags = module ? std::string(sandbox.with_toolkit) : with_nodes(sandbox, paths);
    if (const std::string& app = facts.hardware.sandboxed_app; sandbox.name == "Flatpak" && !app.empty()) {
        // Before Flatpak 1.18, dri does not cover /dev/kfd.
        const bool is_graphics = module || paths == Strings{"/dev/dri"};
        return {advice_for(facts, AllowInFlatpak{app, is_graphics ? "--device=dri" : "--device=all"},
                           "on the host; then start it again"),
                {"To try it once first:", {}, {format("{} {}", flags, shell_word(app, Shell::Sh))}}};
    }
    return {{format("This is inside {}. Start it with the GPU:", sandbox.name), {}, {flags}}};
}

std::vector<Advice> group_advice(const Facts& facts, const Account& user, const DeviceNode& node) {
    const Sandbox* sandbox = find_sandbox(facts.hardware.sandbox);
    const bool is_rootless = node.group_is_unmapped ||
                             (sandbox && facts.service && facts.service->is_rootless && sandbox->built_from_dockerfile);
    if (is_rootless && sandbox && sandbox->loses_hosts_groups)
        return {{format("Rootless {} cannot keep the host's groups. Run the program as the container's root, and on "
                        "the host give your own account the node:",
                        sandbox->name),
                 {},
                 {"sudo setfacl -m u:$USER:rw " + shell_word(node.path, Shell::Sh)}}};
    if (is_rootless && sandbox && !sandbox->built_from_dockerfile)
        return {{format("{} has the groups of whoever starts it. On the host, join the node's group, and log in again.",
                        sandbox->name)}};
    if (is_rootless)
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
    if (sandbox && sandbox->built_from_dockerfile) // What is done to its accounts ends with it.
        return {{format("Inside {}, the group is given at the start:", sandbox->name),
                 {},
                 {sandbox->names_the_group ? sandbox->with_group.around(number) : "podman run --group-add " + number}}};
    if (user.name == std::to_string(user.id))
        return {
            {format("This account has no name, so usermod cannot change it. Give it the group {} where it is started.",
                    node.group_name)}};
    std::vector<Advice> advice;
    if (node.group_name == number)
        advice.push_back(
            {"the group has no name yet", root_command(facts, {"groupadd", "-g", number, "gpu" + number})});
    advice.push_back(advice_for(facts, JoinGroup{user.name, node.group_name}, "then log out and in again"));
    return advice;
}

std::string_view helper_of(const OutOfTreeModule& module) {
    return first_where(gpu_makers(), [&](const GpuMaker& maker) { return has(maker.modules, module.name); })
        ->helper_module;
}

std::vector<Advice> advice_for_missing(const Facts& facts, const Nodes& nodes, const OutOfTreeModule* module) {
    const DeviceNode& node = *nodes.front();
    const auto has_it = [&](const Gpu& gpu) {
        return any_of(gpu.nodes, [&](const DeviceNode& own) { return own.path == node.path; });
    };
    const Sandbox* sandbox = find_sandbox(facts.hardware.sandbox);
    std::vector<Advice> advice = sandbox ? pass_through_advice(facts, *sandbox, nodes, module) : std::vector<Advice>();
    if (!sandbox && facts.service && (on_the_host(facts, node) || facts.service->has_own_files))
        return {{format("{} has a /dev of its own. Pass {} in where it is started.", facts.service->name, node.path)}};
    if (module && !on_the_host(facts, node))
        advice.push_back({sandbox ? "on the host, if they are missing there too" : "makes the nodes",
                          root_command(facts, words(module->node_command)),
                          {},
                          LoadModule{std::string(helper_of(*module))}});
    else if (!sandbox && (node.is_known_to_kernel || any_of(facts.hardware.gpus, has_it)))
        advice.push_back({"makes the nodes", root_command(facts, {"udevadm", "trigger"})});
    else if (!sandbox)
        advice.push_back({format("Load the kernel module that makes {}.", node.path)});
    return advice;
}

} // namespace

std::vector<Advice> node_advice(const Facts& facts, const Nodes& nodes, const OutOfTreeModule* module) {
    const Service* unit = unit_of(facts);
    Strings settings;
    for (const DeviceNode* node : unit ? nodes : Nodes())
        append(settings, unit_settings_for(facts, *unit, *node));
    if (!settings.empty())
        return {unit_advice(settings)};
    if (!nodes.front()->exists)
        return advice_for_missing(facts, nodes, module);
    std::vector<Advice> advice;
    std::set<unsigned> advised;
    for (const DeviceNode* node : nodes)
        if (is_closed_by_mode(*node) && (advised.insert(node->group).second || node->group == 0))
            append(advice, group_advice(facts, facts.process.person(), *node));
    if (!advice.empty())
        return advice;
    const Confinement& confinement = facts.hardware.confinement;
    if (!confinement.label.empty() && (nodes.front()->access == DeviceNode::Granted || !confinement.is_apparmor))
        advice = label_advice(facts, confinement.label, confinement.is_apparmor, nodes.front()->path);
    if (const Sandbox* sandbox = find_sandbox(facts.hardware.sandbox))
        append(advice, pass_through_advice(facts, *sandbox, nodes, module));
    if (advice.empty())
        advice = {{"A control group or a security policy forbids that. On a cluster, ask the scheduler for a GPU."}};
    return advice;
}

} // namespace icd
