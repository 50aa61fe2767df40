#include "os/files.h"

#include "base/paths.h"
#include "os/posix/descriptor.h"

#include <array>
#include <climits>
#include <dirent.h>
#include <fcntl.h>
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

FileInfo describe(const std::string& path, int flags) {
    struct stat raw {};
    FileInfo info;
    if (fstatat(AT_FDCWD, path.c_str(), &raw, flags) != 0) {
        info.kind = errno == EACCES ? FileKind::Denied : FileKind::Absent;
        return info;
    }
    const FileId id{raw.st_dev, raw.st_ino};
    return {kind_of(raw.st_mode), static_cast<uint64_t>(raw.st_size), raw.st_mode & 07777U, raw.st_uid, raw.st_gid, id};
}

class OpenFile final : public BufferedSource {
public:
    OpenFile(Descriptor descriptor, uint64_t size) : descriptor_(std::move(descriptor)), size_(size) {}
    uint64_t size() const override { return size_; }

private:
    std::string read_directly(uint64_t offset, size_t count) const override {
        std::string bytes(count, '\0');
        const ssize_t got = pread(descriptor_.get(), bytes.data(), count, static_cast<off_t>(offset));
        bytes.resize(got < 0 ? 0 : static_cast<size_t>(got));
        return bytes;
    }

    Descriptor descriptor_;
    uint64_t size_;
};

} // namespace

FileInfo status(const std::string& path) {
    return describe(path, 0);
}

FileInfo link_status(const std::string& path) {
    return describe(path, AT_SYMLINK_NOFOLLOW);
}

std::optional<std::vector<DirectoryItem>> list_directory(const std::string& path, size_t limit) {
    const std::unique_ptr<DIR, int (*)(DIR*)> directory(opendir(path.c_str()), closedir);
    if (!directory)
        return std::nullopt;
    std::vector<DirectoryItem> items;
    while (items.size() < limit) {
        const dirent* item = readdir(directory.get());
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
    const FileInfo info = status(path);
    if (info.kind != FileKind::Regular)
        return nullptr;
    Descriptor descriptor(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    return descriptor ? std::make_unique<OpenFile>(std::move(descriptor), info.size) : nullptr;
}

std::string read_link(const std::string& path) {
    std::array<char, PATH_MAX> target{};
    const ssize_t length = readlink(path.c_str(), target.data(), target.size());
    return {target.data(), length < 0 ? 0 : static_cast<size_t>(length)};
}

std::string real_path(const std::string& path) {
    std::array<char, PATH_MAX> resolved{};
    if (realpath(path.c_str(), resolved.data()))
        return resolved.data();
    const std::string parent = parent_of(path);
    return parent == path || parent.empty() ? path : normalized(join_path(real_path(parent), file_name(path)));
}

bool can_write(const std::string& path) {
    return access(path.c_str(), status(path).kind == FileKind::Directory ? W_OK | X_OK : W_OK | R_OK) == 0;
}

Volume volume_of(const std::string& path) {
    struct statvfs raw {};
    Volume volume;
    if (statvfs(nearest_existing(path).c_str(), &raw) != 0)
        return volume;
    volume.read_only = (raw.f_flag & ST_RDONLY) != 0;
#ifdef ST_NOEXEC
    volume.no_exec = (raw.f_flag & ST_NOEXEC) != 0;
#endif
    if (raw.f_blocks != 0)
        volume.free_bytes = uint64_t{raw.f_bavail} * raw.f_frsize;
    return volume;
}

} // namespace icd::os
