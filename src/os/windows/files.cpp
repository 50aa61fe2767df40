#include "os/files.h"

#include "base/paths.h"
#include "formats/cygwin_files.h"
#include "os/boost_path.h"
#include "os/file_calls.h"
#include "os/read_failures.h"
#include "os/system.h"
#include "os/win32/api.h"
#include "os/win32/metadata.h"

#include <winioctl.h>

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

/// What the call that just failed says of the item.
FileKind kind_after_failure(const std::string& path) {
    switch (const DWORD error = GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_DIRECTORY:
    case ERROR_INVALID_DRIVE:
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_CANT_RESOLVE_FILENAME:
    case ERROR_CANT_ACCESS_FILE: // A WSL link, which only Cygwin's rules can follow.
        return FileKind::Absent;
    case ERROR_ACCESS_DENIED:
        return FileKind::Denied;
    default:
        note_read_failure({path, error_text(error), ""});
        return FileKind::Unknown;
    }
}

void throw_unless_it_is_an_answer(const std::string& path) {
    const DWORD error = GetLastError();
    if (kind_after_failure(path) == FileKind::Unknown)
        fail_to_read({path, error_text(error), ""});
}

/// Of a link that Cygwin made and Boost cannot read. Nothing for any other item.
std::optional<std::string> read_cygwin_link(const std::string& path) {
    const Handle item = open_item(path, GENERIC_READ, FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT);
    std::string bytes(largest_cygwin_link, '\0');
    const auto room = static_cast<DWORD>(bytes.size());
    DWORD size = 0;
    if (DeviceIoControl(item.get(), FSCTL_GET_REPARSE_POINT, nullptr, 0, bytes.data(), room, &size, nullptr))
        return target_in_reparse_data(bytes.substr(0, size));
    return ReadFile(item.get(), bytes.data(), room, &size, nullptr) ? target_in_link_file(bytes.substr(0, size))
                                                                    : std::nullopt;
}

FileInfo describe(const std::string& path, DWORD flags) {
    const Handle item = open_item(path, FILE_READ_ATTRIBUTES, FILE_FLAG_BACKUP_SEMANTICS | flags);
    BY_HANDLE_FILE_INFORMATION raw{};
    FileInfo info;
    if (!item || !GetFileInformationByHandle(item.get(), &raw)) {
        info.kind = kind_after_failure(path);
        return info;
    }
    FILE_ATTRIBUTE_TAG_INFO tag{};
    if (raw.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT)
        GetFileInformationByHandleEx(item.get(), FileAttributeTagInfo, &tag, sizeof tag);
    info.kind = kind_of(raw.dwFileAttributes, tag.ReparseTag);
    info.size = combined(raw.nFileSizeHigh, raw.nFileSizeLow);
    info.mode = info.kind == FileKind::Directory ? 0755 : raw.dwFileAttributes & FILE_ATTRIBUTE_READONLY ? 0444 : 0644;
    info.id = {raw.dwVolumeSerialNumber, combined(raw.nFileIndexHigh, raw.nFileIndexLow)};
    info.names = raw.nNumberOfLinks;
    const bool may_be_link = (raw.dwFileAttributes & FILE_ATTRIBUTE_SYSTEM) && info.kind == FileKind::Regular &&
                             info.size < largest_cygwin_link;
    if (may_be_link && (flags & FILE_FLAG_OPEN_REPARSE_POINT) && read_cygwin_link(path))
        info.kind = FileKind::Link;
    return info;
}

class OpenFile final : public BufferedSource {
public:
    // On Windows a read costs far more than its bytes do.
    OpenFile(std::string path, Handle handle)
        : BufferedSource(32 << 10), path_(std::move(path)), handle_(std::move(handle)) {
        if (!GetFileSizeEx(handle_.get(), &size_))
            fail_to_read({path_, error_text(GetLastError()), ""});
    }
    uint64_t size() const override { return static_cast<uint64_t>(size_.QuadPart); }

private:
    std::string read_directly(uint64_t offset, size_t count) const override {
        if (offset >= size())
            return {};
        std::string bytes(std::min<uint64_t>(count, size() - offset), '\0');
        OVERLAPPED position{};
        position.Offset = static_cast<DWORD>(offset);
        position.OffsetHigh = static_cast<DWORD>(offset >> 32);
        DWORD got = 0;
        if (!ReadFile(handle_.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &got, &position))
            fail_to_read({path_, error_text(GetLastError()), ""});
        if (got < bytes.size())
            fail_to_read({path_, "it ends before its stated size", ""});
        return bytes;
    }

    std::string path_;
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
    if (search == INVALID_HANDLE_VALUE) {
        throw_unless_it_is_an_answer(path);
        return std::nullopt;
    }
    std::vector<DirectoryItem> items;
    do {
        const std::string name = narrow(item.cFileName);
        if (name != "." && name != "..")
            items.push_back({name, kind_of(item.dwFileAttributes, item.dwReserved0)});
    } while (items.size() < limit && FindNextFileW(search, &item));
    const DWORD error = items.size() < limit ? GetLastError() : ERROR_NO_MORE_FILES;
    FindClose(search);
    if (error != ERROR_NO_MORE_FILES)
        fail_to_read({path, error_text(error), ""});
    return items;
}

std::unique_ptr<ByteSource> open_file(const std::string& path) {
    Handle file = open_item(path, GENERIC_READ, 0);
    if (!file)
        throw_unless_it_is_an_answer(path);
    return file && GetFileType(file.get()) == FILE_TYPE_DISK ? std::make_unique<OpenFile>(path, std::move(file))
                                                             : nullptr;
}

std::optional<Attributes> read_attributes(const std::string& path) {
    // Making a link takes a privilege, and there are several kinds.
    const bool restorable = link_status(path).kind != FileKind::Link && !has_own_windows_metadata(path);
    return restorable ? std::optional(Attributes()) : std::nullopt;
}

Pin pin_of(const std::string& /*path*/) {
    return Pin::None;
}

std::optional<std::string> resolve_existing(const std::string& path) {
    const Handle item = open_item(path, FILE_READ_ATTRIBUTES, FILE_FLAG_BACKUP_SEMANTICS);
    if (!item)
        return std::nullopt;
    std::wstring buffer(32768, L'\0');
    buffer.resize(GetFinalPathNameByHandleW(item.get(), buffer.data(), static_cast<DWORD>(buffer.size()), 0));
    return buffer.empty() ? path : from_system_string(buffer);
}

std::string read_link(const std::string& path) {
    if (known_link_status(path).kind != FileKind::Link)
        return {};
    if (const auto target = read_cygwin_link(path))
        return *target;
    boost::system::error_code error;
    const fs::path target = fs::read_symlink(boost_path(path), error);
    if (error && error != boost::system::errc::no_such_file_or_directory)
        fail_to_read({path, error.message(), ""});
    return our_path(target);
}

bool can_write(const std::string& path) {
    return open_item(path, FILE_ADD_FILE, FILE_FLAG_BACKUP_SEMANTICS) != nullptr;
}

std::optional<Volume> mount_options_of(const std::string& /*existing_path*/) {
    return Volume();
}

} // namespace icd::os
