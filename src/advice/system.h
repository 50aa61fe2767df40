// Advises changes to the system or sandbox that programs run in.
#pragma once

#include "knowledge/sandboxes.h"
#include "model/finding.h"

namespace icd {

/// The line that starts the sandbox with these device nodes.
std::string with_nodes(const Sandbox& sandbox, const Strings& nodes);
/// For a sandbox that brings the library of this GPU's module itself.
Advice update_advice(const Facts& facts, const Sandbox& sandbox, const Gpu& gpu);
Advice read_failure_advice(const ReadFailure& failure);
/// Others' text as a string of the Nix language, and as the name of an attribute.
std::string nix_string(const std::string& text);
std::string nix_name(const std::string& text);
/// A line for NixOS's configuration. Nothing on other systems.
std::optional<Advice> option_advice(const Facts& facts, const std::string& line);
/// Empty outside a container that is built from one.
std::vector<Advice> dockerfile_advice(const Facts& facts, ShellCommand command);

std::vector<Advice> limit_advice(const Facts& facts, Resource resource);
/// For a library that this user may not read.
std::vector<Advice> opening_advice(const Facts& facts, const std::string& file);
/// For a folder that root made in a user's home.
Advice give_back_advice(const Facts& facts, const std::string& user, const std::string& folder);

} // namespace icd
