// Lets root's child settle its rights before anything obeys the examined process's variables. Only Linux needs it.
#pragma once

#include "base/host_types.h"

namespace icd::os {

/// Whether `begin_child` can enforce a guard here. The first call starts a process to find out.
bool can_guard_children();
/// Whether a child of ours could become this account. That too is tried.
bool can_become(const Account& account);
/// False in a user namespace that maps root alone, where no ordinary user has files.
bool has_ordinary_users();

/// For a child, after `begin_child`. It stays tied to its parent. Throws Failure.
void give_up_root(const Account& account);
/// Lets that user write a file that we have made.
void give_file_to(unsigned user, const std::string& path);

/// Gives a child these variables and no others, after `begin_child`. If the dynamic linker or the C library reads one
/// of them only at start-up, the child runs itself again with these arguments, and this call does not return.
void adopt_variables(const Environment& variables, const Strings& restart_arguments);
/// Takes the place of `begin_child` after such a restart.
void resume_child();

} // namespace icd::os
