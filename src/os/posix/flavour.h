// Declares the calls in which Linux and Cygwin differ.
#pragma once

#include "os/process.h"

namespace icd::os {

/// Opens a directory with the least rights that the *at calls need.
extern const int directory_handle_flags;

/// Whether no ordinary user can act as this account, or as this group.
bool is_system_user(unsigned id);
bool is_system_group(unsigned id);
/// Children are started from this file from now on.
void set_executable_path(const std::string& path);

/// From now on `environment` returns these, while our own C library sees no variables.
void set_examined_environment(const Environment& variables);

/// Moves a child's result channel from the number at which it arrives to a private one.
void take_result_channel();
/// Puts a copy back at that number for the program that the child is about to become, or withdraws it.
void offer_result_channel(bool is_offered);

bool has_access_list(const std::string& path);

/// Nothing if they cannot all be read.
std::optional<Attributes> attributes_of(const std::string& path);
/// Leaves the item with exactly these, apart from a label that the system insists on. `file` is open, or -1 for a link.
bool set_attributes(int file, const std::string& path, const Attributes& attributes);
bool is_immutable(int file);

/// Makes an empty file with the rights that its folder passes on, where that is how a plain file gets them.
bool create_with_folders_rights(const std::string& path);

struct Mount {
    std::string source;
    std::string point;
    std::string type;
    Strings options;
};
/// Oldest first. Empty where the system has none, or gives each remote call a deadline of its own.
std::vector<Mount> mount_table();

/// The tightest number in this file of a process's control groups, and of those above them.
uint64_t control_group_limit(const std::string& controller, const std::string& name,
                             const std::string& process = "self");

/// What the system, and the limits on processes, allow.
size_t most_children_at_once();

/// Keeps the orphans among our descendants within reach of the next function, where the system can.
void adopt_orphans();

/// A process in our group that notes the signals sent to the whole group. The kernel does not tell a receiver that.
class GroupWitness {
public:
    GroupWitness();
    ~GroupWitness();
    GroupWitness(const GroupWitness&) = delete;
};
/// Whether it got this signal too. Nothing if there is no witness. A signal handler may ask.
std::optional<bool> witness_has_had(int number);

/// Returns whether there was any.
bool signal_descendants(int number);

/// Returns in a process whose descendants all die with it, where the system can arrange that.
void supervise_descendants(const std::optional<CodeGuard>& guard, const Observer& observer);

} // namespace icd::os
