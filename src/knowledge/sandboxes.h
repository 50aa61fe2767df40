// Says how to recognise each container runtime and batch scheduler, and how it passes a GPU in.
#pragma once

#include "base/host_types.h"

namespace icd {

/// A line that a user types or writes, with something of ours in the middle.
struct Template {
    std::string_view before = {};
    std::string_view after = {};

    std::string around(std::string_view middle) const { return format("{}{}{}", before, middle, after); }
};

struct Sandbox {
    std::string_view name = {};
    Strings variables = {};               ///< Any of these shows it,
    Environment settings = {};            ///< or any of these,
    Strings files = {};                   ///< or any of these,
    std::string_view ancestor = {};       ///< or a process of this name above the examined one.
    std::string_view profile_prefix = {}; ///< In place of all those, how its AppArmor profiles begin.

    std::string_view with_toolkit = {};   ///< Passes in the GPUs of an out-of-tree module, with their libraries.
    Template with_nodes = {};             ///< Passes in device nodes,
    std::string_view between_nodes = {};  ///< joined by this. Empty where the nodes are not named.
    bool names_nodes_twice = false;       ///< As they are outside, and inside.
    Template with_group = {};             ///< Gives the process a group,
    bool names_the_group = false;         ///< by its number.
    std::string_view without_filter = {}; ///< Starts it without its seccomp filter,
    std::string_view more_tasks = {};     ///< without a limit on tasks,
    std::string_view more_memory = {};    ///< and with more memory.
    bool loses_hosts_groups = false;      ///< Run rootless, it cannot pass the user's groups in.
    bool built_from_dockerfile = false;
    std::string_view update = {};    ///< Renews its runtime, where the user installs no packages.
    bool brings_the_library = false; ///< It fetches the one that matches an out-of-tree module.
    Template with_variable = {};     ///< Sets NAME=value in it for good.
};

/// The narrower ones first: Kubernetes may run Docker.
const std::vector<Sandbox>& sandboxes();
const Sandbox* find_sandbox(std::string_view name);
/// Each shows a job of a scheduler, which chooses GPUs on purpose.
const Strings& scheduler_variables();

} // namespace icd
