// Describes this process, its user and its machine.
#pragma once

#include "base/host_types.h"

namespace icd::os {

enum class Family { Linux, Windows, Cygwin };
Family family();

/// In UTF-8, without the program's name.
Strings arguments(int count, char** values);
/// On Windows the names are in upper case.
Environment environment();
/// For this process and those that it starts.
void set_variable(const std::string& name, const std::optional<std::string>& value);
std::string executable_path();

std::string host_name();
/// "Linux 6.1.0", "Windows 10.0.22631".
std::string kernel_name();
Strings temporary_places();

/// Cygwin's own spelling of a Windows path, and the reverse. Elsewhere they change nothing.
std::string from_windows_path(const std::string& path);
std::string to_windows_path(const std::string& path);

#ifdef _WIN32
using SystemString = std::wstring;
#else
using SystemString = std::string;
#endif
/// A path as the system's calls take it. On Windows that form has no length limit.
SystemString system_string(const std::string& path);
std::string from_system_string(const SystemString& path);

/// Root, or an administrator's prompt.
bool elevated();
unsigned user_id();
Account current_account();
std::optional<Account> find_account(unsigned id);
/// Nothing for the system's own accounts, such as `bin`.
std::optional<Account> find_person(const std::string& name);
/// Empty where accounts have none.
std::string login_shell(unsigned user);
/// Those that the account database lists. A directory service may list none of its own.
std::vector<Account> list_people();
/// The groups that this process has now.
std::vector<unsigned> session_groups();
/// The number, for a group without a name.
std::string group_name(unsigned id);
/// Gives up root for good. Throws Failure.
void become(const Account& account);

/// Windows has none.
Limits limits();
Limits hard_limits();
/// Makes a write past `ulimit -f` an error instead of our death. The programs that we start are not affected.
void survive_file_size_limit();
/// As far as the hard limits allow, which only root can raise.
void set_limits(const Limits& limits);

/// How an ordinary user could change this one file or directory. Nothing if none can.
std::optional<Exposure> exposure_of(const std::string& path);

} // namespace icd::os
