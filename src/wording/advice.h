// Words the remedies that several rules share, as commands that work on the examined machine.
#pragma once

#include "base/escape.h"
#include "knowledge/sandboxes.h"
#include "knowledge/vendors.h"
#include "model/facts.h"
#include "model/finding.h"
#include "wording/commands.h"

namespace icd {

/// `what` is the effect, such as "creates /etc/OpenCL/vendors/nvidia.icd".
Advice fix_advice(const Facts& facts, const EntrySource& source, const std::string& what,
                  const Driver* driver = nullptr, const Strings& options = {});
/// The source of the entry that `--disable` would act on decides whether it takes root.
Advice disable_advice(const Facts& facts, const Driver& driver);
/// Sets or unsets it. Without `text`, it says where the variable is set.
Advice variable_advice(const Facts& facts, const std::string& name, const std::optional<std::string>& value,
                       const std::string& text = {});

/// Whether a traced program, or its launcher, sets this variable over the user's own.
bool is_set_by_launcher(const Facts& facts, const std::string& name);
/// Runs the examined program with one variable set for it.
Advice program_advice(const Facts& facts, const std::string& text, const std::string& name, const std::string& value);

/// Says where a variable is set, if that is known.
std::string variable_origin(const Facts& facts, const std::string& name);
/// Takes this directory out of LD_LIBRARY_PATH.
Advice library_path_advice(const Facts& facts, const std::string& directory);
/// `otherwise` is said where the distribution has no confirmed package.
std::vector<Advice> install_advice(const Facts& facts, const std::vector<Package>& packages,
                                   const std::string& otherwise);
std::vector<Advice> install_advice(const Facts& facts, const Vendor& vendor, const std::string& otherwise);
/// The line that starts the sandbox with these device nodes.
std::string with_nodes(const Sandbox& sandbox, const Strings& nodes);
/// How to free an entry that not even root can change. `instead` says what to do where it is mounted.
Advice pin_advice(const Facts& facts, const Entry& entry, const std::string& instead = {});
Advice read_failure_advice(const ReadFailure& failure);
/// Adds where to keep a variable that the remedy sets, on a system in which a shell's profile will not do.
void advise_making_variables_persistent(const Facts& facts, std::vector<Advice>& remedy);

/// Others' text as a string of the Nix language, and as the name of an attribute.
std::string nix_string(const std::string& text);
std::string nix_name(const std::string& text);
/// A line for NixOS's configuration. Nothing on other systems.
std::optional<Advice> option_advice(const Facts& facts, const std::string& line);

/// Empty outside a container that is built from one.
std::vector<Advice> dockerfile_advice(const Facts& facts, ShellCommand command);

} // namespace icd
