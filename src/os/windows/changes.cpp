#include "os/changes.h"

#include "base/paths.h"
#include "formats/cygwin_files.h"
#include "os/files.h"
#include "os/system.h"
#include "os/win32/api.h"
#include "os/windows/patience.h"

#include <sddl.h>

namespace icd::os {
namespace {

void require(bool succeeded, std::string_view action, const std::string& path) {
    if (!succeeded)
        fail_with(GetLastError(), action, path);
}

/// The path for the system's calls, once no folder on the way has proved to be a link.
std::wstring direct(const std::string& path) {
    for (const std::string& folder : ancestors_of(path))
        if (link_status(folder).kind == FileKind::Link)
            throw Failure(format("cannot enter (links are not followed) {}", folder));
    return system_string(path);
}

bool set_read_only(const std::wstring& path, bool read_only) {
    const DWORD attributes = GetFileAttributesW(path.c_str());
    const DWORD wanted =
        read_only ? attributes | FILE_ATTRIBUTE_READONLY : attributes & ~DWORD{FILE_ATTRIBUTE_READONLY};
    return attributes != INVALID_FILE_ATTRIBUTES && (wanted == attributes || SetFileAttributesW(path.c_str(), wanted));
}

bool create_file(const std::wstring& path, std::string_view bytes, DWORD attributes = 0) {
    const Handle file = owned(CreateFileW(path.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_NEW, attributes, nullptr));
    DWORD written = 0;
    return file && WriteFile(file.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr) &&
           written == bytes.size() && FlushFileBuffers(file.get());
}

/// Has `build` make the item under the temporary name, then moves it into place.
template <class Build>
void replace_item(const std::string& path, Build build) {
    const std::wstring destination = direct(path);
    const std::string temporary_path = join_path(parent_of(path), new_temporary_name());
    const std::wstring temporary = system_string(temporary_path);
    const bool was_read_only = link_status(path).mode == 0444;
    if (build(temporary) && (!was_read_only || set_read_only(destination, false)) &&
        move_patiently(temporary, destination, MOVEFILE_REPLACE_EXISTING))
        return;
    const DWORD error = GetLastError();
    set_read_only(destination, was_read_only);
    remove_item(temporary_path);
    fail_with(error, "write", path);
}

struct FileLock final : Lock {
    explicit FileLock(Handle locked) : file(std::move(locked)) {}
    Handle file;
};

} // namespace

void write_file(const std::string& path, std::string_view bytes, const Metadata& metadata) {
    replace_item(path, [&](const std::wstring& at) {
        return create_file(at, bytes) && set_read_only(at, !(metadata.mode & 0200));
    });
}

void write_link(const std::string& path, const std::string& target, const Metadata& /*metadata*/) {
    replace_item(path, [&](const std::wstring& at) {
        return contains(target, "\\") ? CreateSymbolicLinkW(at.c_str(), wide(target).c_str(), 0) != 0
                                      : create_file(at, link_file_for(target), FILE_ATTRIBUTE_SYSTEM);
    });
}

void make_directory(const std::string& path, unsigned /*mode*/) {
    require(CreateDirectoryW(direct(path).c_str(), nullptr), "create", path);
}

void make_protected_directory(const std::string& path) {
    if (!elevated())
        return make_directory(path);
    // A folder in ProgramData would inherit every user's right to add files.
    const wchar_t* administrators_write_users_read = L"O:BAD:P(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)(A;OICI;0x1200a9;;;BU)";
    SECURITY_ATTRIBUTES security{sizeof security, nullptr, FALSE};
    require(ConvertStringSecurityDescriptorToSecurityDescriptorW(administrators_write_users_read, SDDL_REVISION_1,
                                                                 &security.lpSecurityDescriptor, nullptr),
            "protect", path);
    const std::unique_ptr<void, decltype(&LocalFree)> descriptor(security.lpSecurityDescriptor, LocalFree);
    require(CreateDirectoryW(direct(path).c_str(), &security), "create", path);
}

void remove_item(const std::string& path) {
    const std::wstring item = direct(path);
    const DWORD attributes = GetFileAttributesW(item.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return;
    set_read_only(item, false);
    require(patiently([&] {
                return attributes & FILE_ATTRIBUTE_DIRECTORY ? RemoveDirectoryW(item.c_str())
                                                             : DeleteFileW(item.c_str());
            }),
            "remove", path);
}

void rename_item(const std::string& path, const std::string& new_name) {
    const std::wstring destination = system_string(join_path(parent_of(path), new_name));
    require(move_patiently(direct(path), destination, 0), "rename", path);
}

void set_mode(const std::string& path, unsigned mode) {
    require(set_read_only(direct(path), !(mode & 0200)), "change the attributes of", path);
}

std::unique_ptr<Lock> try_lock(const std::string& path) {
    Handle file = owned(
        CreateFileW(direct(path).c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, nullptr));
    // A file that its last holder is just deleting refuses access.
    const DWORD error = GetLastError();
    if (!file && error != ERROR_SHARING_VIOLATION && !(error == ERROR_ACCESS_DENIED && can_write(parent_of(path))))
        fail_with(error, "lock", path);
    return file ? std::make_unique<FileLock>(std::move(file)) : nullptr;
}

} // namespace icd::os
