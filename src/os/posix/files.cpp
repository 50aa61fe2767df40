#include "os/files.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "os/boost_path.h"
#include "os/file_calls.h"
#include "os/posix/descriptor.h"
#include "os/posix/flavour.h"
#include "os/posix/mount_guard.h"
#include "os/read_failures.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits>
#include <sys/stat.h>
#include <sys/statvfs.h>

namespace icd::os {
namespace {

FileKind kind_of(mode_t mode) {
    switch (mode & S_IFMT) {
    case S_IFREG:
        return FileKind::Regular;
    case S_IFDIR:
        return FileKind::Directory;
    case S_IFLNK:
        return FileKind::Link;
    case S_IFIFO:
        return FileKind::Fifo;
    default:
        return FileKind::Special;
    }
}

bool means_absence(int error) {
    return error == ENOENT || error == ENOTDIR || error == ELOOP || error == ENAMETOOLONG || error == ESRCH;
}

bool means_denial(int error) {
    return error == EACCES || error == EPERM;
}

ReadFailure last_error_at(const std::string& path) {
    return {path, std::strerror(errno), ""};
}

/// After a call that failed.
void throw_unless_it_is_an_answer(const std::string& path) {
    if (!means_absence(errno) && !means_denial(errno))
        fail_to_read(last_error_at(path));
}

bool answers(const std::string& path, FileCall call) {
    const auto silence = check_mounts(path, call).silence;
    if (silence)
        note_read_failure(*silence);
    return !silence;
}

/// Returns whether it is on a remote mount.
bool require_answer(const std::string& path, FileCall call, uint64_t offset = 0, uint64_t count = 0) {
    const MountCheck check = check_mounts(path, call, offset, count);
    if (check.silence)
        fail_to_read(*check.silence);
    return check.is_remote;
}

FileInfo describe(const std::string& path, FileCall call) {
    struct stat raw {};
    FileInfo info;
    info.kind = FileKind::Unknown;
    if (!answers(path, call))
        return info;
    if (fstatat(AT_FDCWD, path.c_str(), &raw, call == FileCall::LinkStatus ? AT_SYMLINK_NOFOLLOW : 0) == 0)
        return {kind_of(raw.st_mode), static_cast<uint64_t>(raw.st_size),
                raw.st_mode & 07777U, raw.st_uid,
                raw.st_gid,           {raw.st_dev, raw.st_ino},
                raw.st_nlink,         int64_t{raw.st_ctim.tv_sec} * 1'000'000'000 + raw.st_ctim.tv_nsec};
    if (means_absence(errno) || means_denial(errno))
        info.kind = means_denial(errno) ? FileKind::Denied : FileKind::Absent;
    else
        note_read_failure(last_error_at(path));
    return info;
}

class OpenFile final : public BufferedSource {
public:
    OpenFile(std::string path, Descriptor descriptor, uint64_t size, bool is_remote)
        : path_(std::move(path)), descriptor_(std::move(descriptor)), size_(size), is_remote_(is_remote) {}
    uint64_t size() const override { return size_; }

private:
    std::string read_directly(uint64_t offset, size_t count) const override {
        if (offset > static_cast<uint64_t>(std::numeric_limits<off_t>::max()) - count)
            return {};
        if (is_remote_)
            require_answer(path_, FileCall::Read, offset, count);
        std::string bytes(count, '\0');
        size_t filled = 0;
        for (ssize_t got = 1; got != 0 && filled < count;) {
            got = pread(descriptor_.get(), bytes.data() + filled, count - filled, static_cast<off_t>(offset + filled));
            if (got < 0)
                fail_to_read(last_error_at(path_));
            filled += static_cast<size_t>(got);
        }
        if (filled < count && offset + filled < size_ && !states_no_true_size())
            fail_to_read({path_, "it ends before its stated size", ""});
        bytes.resize(filled);
        return bytes;
    }

    bool states_no_true_size() const { return starts_with(path_, "/sys/") || starts_with(path_, "/proc/"); }

    std::string path_;
    Descriptor descriptor_;
    uint64_t size_;
    bool is_remote_;
};

} // namespace

FileInfo status(const std::string& path) {
    return describe(path, FileCall::Status);
}

FileInfo link_status(const std::string& path) {
    return describe(path, FileCall::LinkStatus);
}

std::optional<std::vector<DirectoryItem>> list_directory(const std::string& path, size_t limit) {
    require_answer(path, FileCall::List);
    const std::unique_ptr<DIR, int (*)(DIR*)> directory(opendir(path.c_str()), closedir);
    if (!directory) {
        throw_unless_it_is_an_answer(path);
        return std::nullopt;
    }
    std::vector<DirectoryItem> items;
    while (items.size() < limit) {
        errno = 0;
        const dirent* item = readdir(directory.get());
        if (!item && errno != 0)
            fail_to_read(last_error_at(path));
        if (!item)
            break;
        const std::string_view name = item->d_name;
        if (name != "." && name != "..")
            items.push_back({std::string(name), item->d_type == DT_UNKNOWN ? link_status(join_path(path, name)).kind
                                                                           : kind_of(DTTOIF(item->d_type))});
    }
    return items;
}

std::unique_ptr<ByteSource> open_file(const std::string& path) {
    const ReadWatch watch;
    const FileInfo info = status(path);
    if (const auto failure = watch.failure())
        fail_to_read(*failure);
    if (info.kind != FileKind::Regular)
        return nullptr;
    const bool is_remote = require_answer(path, FileCall::Read);
    Descriptor descriptor(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    if (descriptor)
        return std::make_unique<OpenFile>(path, std::move(descriptor), info.size, is_remote);
    throw_unless_it_is_an_answer(path);
    return nullptr;
}

std::optional<Attributes> read_attributes(const std::string& path) {
    return answers(path, FileCall::LinkStatus) ? attributes_of(path) : std::nullopt;
}

std::optional<std::string> resolve_existing(const std::string& path) {
    boost::system::error_code error;
    const fs::path resolved = fs::canonical(path, is_absolute(path) ? "/" : current_directory(), error);
    if (error && !means_absence(error.value()) && !means_denial(error.value()))
        note_read_failure({path, error.message(), ""});
    return error ? std::nullopt : std::optional(resolved.string());
}

std::string read_link(const std::string& path) {
    require_answer(path, FileCall::LinkStatus);
    boost::system::error_code error;
    const fs::path target = fs::read_symlink(path, error);
    if (error && error.value() != ENOENT && known_link_status(path).kind == FileKind::Link)
        fail_to_read({path, error.message(), ""});
    return target.string();
}

bool can_write(const std::string& path) {
    const FileInfo info = status(path);
    return info.exists() && access(path.c_str(), info.kind == FileKind::Directory ? W_OK | X_OK : W_OK | R_OK) == 0;
}

Pin pin_of(const std::string& path) {
    static const std::vector<Mount> mounts = mount_table();
    const FileKind kind = link_status(path).kind;
    const bool has_flags = kind == FileKind::Regular || kind == FileKind::Directory;
    const Descriptor item(has_flags ? open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC) : -1);
    if (item && is_immutable(item.get()))
        return Pin::Immutable;
    return any_of(mounts, [&](const Mount& mount) { return mount.point == path; }) ? Pin::MountPoint : Pin::None;
}

std::optional<Volume> mount_options_of(const std::string& existing_path) {
    struct statvfs raw {};
    if (!answers(existing_path, FileCall::Measure) || statvfs(existing_path.c_str(), &raw) != 0)
        return std::nullopt;
    Volume volume;
    volume.read_only = (raw.f_flag & ST_RDONLY) != 0;
    constexpr fsfilcnt_t files_of_a_build = 32;
    if (raw.f_files != 0 && raw.f_favail < files_of_a_build)
        volume.free_bytes = 0;
#ifdef ST_NOEXEC
    volume.no_exec = (raw.f_flag & ST_NOEXEC) != 0;
#endif

    return volume;
}

} // namespace icd::os
