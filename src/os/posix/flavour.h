#pragma once

#include <string>

// Where Linux and Cygwin differ.
namespace icd::os {

/// Opens a directory with the least rights that the *at calls need.
extern const int directory_handle_flags;

/// Whether no ordinary user can act as this account, or as this group.
bool is_system_user(unsigned id);
bool is_system_group(unsigned id);
bool has_access_list(const std::string& path);

/// Returns in a process whose descendants all die with it, where the system can arrange that.
void supervise_descendants();

} // namespace icd::os
