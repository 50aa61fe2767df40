#include "discover/process.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "os/files.h"
#include "os/impersonation.h"
#include "os/rights.h"
#include "os/system.h"

namespace icd {
namespace {

std::optional<Account> who_called_sudo(const Process& process) {
    for (const char* name : {"SUDO_UID", "PKEXEC_UID"})
        if (const auto id = parse_number(process.variable(name).value_or("")); id && *id != 0 && *id < UINT32_MAX)
            return os::find_account(static_cast<unsigned>(*id));
    return std::nullopt;
}

} // namespace

Process describe_own_process(const std::string& root) {
    Process process;
    process.user = os::current_account();
    process.root = root;
    if (!root.empty())
        return process;
    const bool is_linux = os::family() == os::Family::Linux;
    process.groups = os::session_groups();
    process.elevated = os::elevated();
    process.lowered_from = os::lowered_account_of_impersonated();
    if (process.lowered_from)
        process.lowered_from->name = os::account_by_id(process.lowered_from->id).name;
    process.extra_groups = os::extra_groups_of_impersonated();
    process.environment = os::environment();
    process.limits = os::limits();
    process.hard_limits = os::hard_limits();
    process.directory = os::current_directory();
    for (const std::string& file : os::files_of_impersonated())
        if (process.loader.empty() && starts_with(file_name(file), "libOpenCL"))
            process.loader = file;
    if (process.elevated && is_linux)
        process.caller = who_called_sudo(process);
    process.has_writable_home = !is_linux || os::can_write(process.home_for_advice());
    return process;
}

std::string find_program(const Process& process, const std::string& name) {
    const std::string search_path = process.variable("PATH").value_or("");
    return search_path.empty() ? "" : os::find_program(name, search_path);
}

bool mode_admits(const FileInfo& info, unsigned user, const std::vector<unsigned>& groups) {
    const unsigned shift = info.owner == user ? 6 : has(groups, info.group) ? 3 : 0;
    return user == 0 || (info.mode >> shift & 6) == 6;
}

} // namespace icd
