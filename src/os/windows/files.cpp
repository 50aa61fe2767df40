#include "os/files.h"

#include "base/paths.h"
#include "os/system.h"
#include "os/win32/api.h"

namespace icd::os {
namespace {

Handle open_item(const std::string& path, DWORD access, DWORD flags) {
    return owned(CreateFileW(system_string(path).c_str(), access,
                             FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING, flags,
                             nullptr));
}

FileKind kind_of(DWORD attributes, DWORD reparse_tag) {
    // Compressed and cloud files are reparse points too, but only a name surrogate is a link.
    if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) && IsReparseTagNameSurrogate(reparse_tag))
        return FileKind::Link;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? FileKind::Directory : FileKind::Regular;
}

uint64_t combined(DWORD high, DWORD low) {
    return uint64_t{high} << 32 | low;
}

FileInfo describe(const std::string& path, DWORD flags) {
    const Handle item = open_item(path, FILE_READ_ATTRIBUTES, FILE_FLAG_BACKUP_SEMANTICS | flags);
    BY_HANDLE_FILE_INFORMATION raw{};
    FileInfo info;
    if (!item || !GetFileInformationByHandle(item.get(), &raw)) {
        info.kind = GetLastError() == ERROR_ACCESS_DENIED ? FileKind::Denied : FileKind::Absent;
        return info;
    }
    FILE_ATTRIBUTE_TAG_INFO tag{};
    if (raw.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT)
        GetFileInformationByHandleEx(item.get(), FileAttributeTagInfo, &tag, sizeof tag);
    info.kind = kind_of(raw.dwFileAttributes, tag.ReparseTag);
    info.size = combined(raw.nFileSizeHigh, raw.nFileSizeLow);
    info.mode = info.kind == FileKind::Directory ? 0755 : raw.dwFileAttributes & FILE_ATTRIBUTE_READONLY ? 0444 : 0644;
    info.id = {raw.dwVolumeSerialNumber, combined(raw.nFileIndexHigh, raw.nFileIndexLow)};
    return info;
}

class OpenFile final : public BufferedSource {
public:
    explicit OpenFile(Handle handle) : handle_(std::move(handle)) { GetFileSizeEx(handle_.get(), &size_); }
    uint64_t size() const override { return static_cast<uint64_t>(size_.QuadPart); }

private:
    std::string read_directly(uint64_t offset, size_t count) const override {
        std::string bytes(count, '\0');
        OVERLAPPED position{};
        position.Offset = static_cast<DWORD>(offset);
        position.OffsetHigh = static_cast<DWORD>(offset >> 32);
        DWORD got = 0;
        bytes.resize(ReadFile(handle_.get(), bytes.data(), static_cast<DWORD>(count), &got, &position) ? got : 0);
        return bytes;
    }

    Handle handle_;
    LARGE_INTEGER size_{};
};

} // namespace

FileInfo status(const std::string& path) {
    return describe(path, 0);
}

FileInfo link_status(const std::string& path) {
    return describe(path, FILE_FLAG_OPEN_REPARSE_POINT);
}

std::optional<std::vector<DirectoryItem>> list_directory(const std::string& path, size_t limit) {
    WIN32_FIND_DATAW item{};
    HANDLE search = FindFirstFileExW(system_string(join_path(path, "*")).c_str(), FindExInfoBasic, &item,
                                     FindExSearchNameMatch, nullptr, 0);
    if (search == INVALID_HANDLE_VALUE)
        return std::nullopt;
    std::vector<DirectoryItem> items;
    do {
        const std::string name = narrow(item.cFileName);
        if (name != "." && name != "..")
            items.push_back({name, kind_of(item.dwFileAttributes, item.dwReserved0)});
    } while (items.size() < limit && FindNextFileW(search, &item));
    FindClose(search);
    return items;
}

std::unique_ptr<ByteSource> open_file(const std::string& path) {
    Handle file = open_item(path, GENERIC_READ, 0);
    return file && GetFileType(file.get()) == FILE_TYPE_DISK ? std::make_unique<OpenFile>(std::move(file)) : nullptr;
}

std::string read_link(const std::string& path) {
    return link_status(path).kind == FileKind::Link && status(path).exists() ? real_path(path) : "";
}

std::string real_path(const std::string& path) {
    const Handle item = open_item(path, FILE_READ_ATTRIBUTES, FILE_FLAG_BACKUP_SEMANTICS);
    if (!item) {
        const std::string parent = parent_of(path);
        return parent == path || parent.empty() ? path : join_path(real_path(parent), file_name(path));
    }
    std::wstring buffer(32768, L'\0');
    buffer.resize(GetFinalPathNameByHandleW(item.get(), buffer.data(), static_cast<DWORD>(buffer.size()), 0));
    const std::string resolved = narrow(buffer);
    if (starts_with(resolved, R"(\\?\UNC\)"))
        return "\\" + resolved.substr(7);
    return starts_with(resolved, R"(\\?\)") ? resolved.substr(4) : path;
}

bool can_write(const std::string& path) {
    return open_item(path, FILE_ADD_FILE, FILE_FLAG_BACKUP_SEMANTICS) != nullptr;
}

Volume volume_of(const std::string& path) {
    Volume volume;
    ULARGE_INTEGER available{};
    if (GetDiskFreeSpaceExW(system_string(nearest_existing(path)).c_str(), &available, nullptr, nullptr))
        volume.free_bytes = available.QuadPart;
    return volume;
}

} // namespace icd::os
