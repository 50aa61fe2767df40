#include "os/posix/mount_guard.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "os/files.h"
#include "os/linux/stand_in.h"
#include "os/posix/flavour.h"
#include "os/read_failures.h"

#include <array>
#include <climits>
#include <mutex>
#include <unistd.h>

namespace icd::os {
namespace {

/// A type that is not known to be local is taken for remote, which costs only time.
bool is_local(const Mount& mount) {
    static const Strings types =
        words("ext2 ext3 ext4 xfs btrfs f2fs zfs bcachefs vfat exfat ntfs3 squashfs erofs iso9660 overlay tmpfs ramfs "
              "rootfs devtmpfs devpts proc sysfs cgroup cgroup2 mqueue hugetlbfs debugfs tracefs securityfs selinuxfs "
              "configfs pstore bpf efivarfs fusectl binfmt_misc nsfs rpc_pipefs");
    return has(types, mount.type) || mount.point == "/"; // Nothing runs on a dead root.
}

class MountGuard {
public:
    bool is_needed() const { return needed_; }

    MountCheck check(const std::string& path, FileCall call, uint64_t offset, uint64_t count) {
        const std::lock_guard<std::mutex> guard(mutex_);
        silence_.reset();
        int links_left = most_links;
        const std::string real = resolve(is_absolute(path) ? path : join_path(current_directory(), path),
                                         call != FileCall::LinkStatus, links_left);
        if (!silence_ && call != FileCall::Status && call != FileCall::LinkStatus)
            ask(real, call, offset, count);
        return {silence_, remote_mount_at(real).has_value()};
    }

private:
    std::optional<ReadFailure> remote_mount_at(const std::string& path) const {
        const Mount* holder = nullptr;
        for (const Mount& mount : mounts_)
            if (is_within(path, mount.point) && (!holder || mount.point.size() >= holder->point.size()))
                holder = &mount;
        if (!holder || is_local(*holder))
            return std::nullopt;
        // Each name below an automounter's folder is a mount of its own.
        const size_t end = holder->type == "autofs" ? path.find('/', holder->point.size() + 1) : holder->point.size();
        return ReadFailure{path.substr(0, end), "", holder->source};
    }

    void ask(const std::string& path, FileCall call, uint64_t offset = 0, uint64_t count = 0) {
        const auto mount = remote_mount_at(path);
        if (!mount)
            return;
        // One dead server often stands behind many mounts, and each would take the whole deadline.
        const double seconds = silent_.empty() ? mount_deadline() : mount_deadline() / 4;
        if (has(silent_, *mount) || !stand_in_.returns_from(call, path, offset, count, seconds)) {
            add_once(silent_, *mount);
            silence_ = mount;
        }
    }

    /// Follows links one name at a time, so that each mount is asked before it is entered.
    std::string resolve(const std::string& path, bool follow_last, int& links_left) {
        const std::string parent = parent_of(path);
        if (parent == path)
            return path;
        const auto known = real_folders_.find(parent);
        std::string folder = known == real_folders_.end() ? resolve(parent, true, links_left) : known->second;
        if (silence_)
            return folder;
        real_folders_.emplace(parent, folder);
        std::string item = normalized(join_path(folder, file_name(path)));
        ask(item, FileCall::LinkStatus);
        std::array<char, PATH_MAX> bytes{};
        if (silence_ || !follow_last || readlink(item.c_str(), bytes.data(), bytes.size() - 1) < 0 || --links_left < 0)
            return item;
        const std::string target = bytes.data();
        return resolve(starts_with(target, "/") ? target : join_path(folder, target), true, links_left);
    }

    const std::vector<Mount> mounts_ = mount_table();
    const bool needed_ = any_of(mounts_, [](const Mount& mount) { return !is_local(mount); });
    std::mutex mutex_;
    StandIn stand_in_;
    std::map<std::string, std::string> real_folders_;
    std::vector<ReadFailure> silent_;
    std::optional<ReadFailure> silence_; ///< Met by the check in hand.
};

MountGuard& mount_guard() {
    static MountGuard guard;
    return guard;
}

} // namespace

MountCheck check_mounts(const std::string& path, FileCall call, uint64_t offset, uint64_t count) {
    return mount_guard().is_needed() && !path.empty() ? mount_guard().check(path, call, offset, count) : MountCheck();
}

} // namespace icd::os
