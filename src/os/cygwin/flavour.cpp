#include "os/posix/flavour.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "os/files.h"
#include "os/posix/mount_guard.h"
#include "os/system.h"
#include "os/win32/flavour.h"
#include "os/win32/metadata.h"

#include <fcntl.h>
#include <sys/cygwin.h>

namespace icd::os {
namespace {

// Cygwin's fixed numbers for Windows' well-known accounts.
constexpr unsigned local_system = 18;
constexpr unsigned administrators = 544;
constexpr unsigned trusted_installer = 328384;

std::string converted(cygwin_conv_path_t direction, const std::string& path) {
    const ssize_t size = cygwin_conv_path(direction, path.c_str(), nullptr, 0);
    std::string result(size > 0 ? static_cast<size_t>(size) : 0, '\0');
    if (size <= 0 || cygwin_conv_path(direction, path.c_str(), result.data(), result.size()) != 0)
        return path;
    return until_nul(result);
}

} // namespace

const int directory_handle_flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;

Family family() {
    return Family::Cygwin;
}

std::string from_windows_path(const std::string& path) {
    return is_windows_path(path) ? converted(CCP_WIN_A_TO_POSIX, path) : path;
}

std::string to_windows_path(const std::string& path) {
    return is_windows_path(path) ? path : converted(CCP_POSIX_TO_WIN_A, path);
}

bool elevated() {
    return has(session_groups(), administrators);
}

bool is_system_user(unsigned id) {
    return is_system_group(id) || (elevated() && id == user_id());
}

bool is_system_group(unsigned id) {
    return id == local_system || id == administrators || id == trusted_installer;
}

bool has_access_list(const std::string& /*path*/) {
    return false; // Every file has one, and Cygwin folds it into the group's bits.
}

std::optional<Attributes> attributes_of(const std::string& path) {
    // A link has several forms, and we could not make the same one again.
    const bool restorable =
        link_status(path).kind != FileKind::Link && !has_own_windows_metadata(to_windows_path(path));
    return restorable ? std::optional(Attributes()) : std::nullopt;
}

bool set_attributes(int /*file*/, const std::string& /*path*/, const Attributes& attributes) {
    return attributes.empty();
}

bool create_with_folders_rights(const std::string& path) {
    return create_inheriting(to_windows_path(path)); // open() and chmod() would give it an access list of its own.
}

bool is_immutable(int /*file*/) {
    return false;
}

std::vector<Mount> mount_table() {
    return {};
}

size_t most_children_at_once() {
    return version_less(words(kernel_name()).back(), "3.6.5") ? 1 : SIZE_MAX; // Before that, a fork could hang.
}

MountCheck check_mounts(const std::string& /*path*/, FileCall /*call*/, uint64_t /*offset*/, uint64_t /*count*/) {
    return {}; // Windows gives each remote call a deadline of its own.
}

// NOLINTBEGIN(modernize-use-equals-default): Linux's do some work.
GroupWitness::GroupWitness() {}
GroupWitness::~GroupWitness() {}
// NOLINTEND(modernize-use-equals-default)

std::optional<bool> witness_has_had(int /*number*/) {
    return std::nullopt;
}

void adopt_orphans() {}

bool signal_descendants(int /*number*/) {
    return false;
}

void supervise_descendants(const std::optional<CodeGuard>& /*guard*/, const Observer& observer) {
    // Cygwin has no subreaper. The parent's kill of the process group has to do.
    if (observer)
        watch_own_process(observer);
}

} // namespace icd::os
