#include "os/destination.h"

#include "base/ranges.h"
#include "os/changes.h"
#include "os/files.h"
#include "os/interrupts.h"
#include "os/streams.h"
#include "os/system.h"
#include "os/windows/patience.h"
#include "os/windows/streams.h"

#include <aclapi.h>
#include <sddl.h>

namespace icd::os {
namespace {

using LocalMemory = std::unique_ptr<void, decltype(&LocalFree)>;

std::wstring spelled_sid(PSID sid) {
    wchar_t* text = nullptr;
    if (!ConvertSidToStringSidW(sid, &text))
        fail_with(GetLastError(), "identify", "an account");
    const LocalMemory memory(text, LocalFree);
    return text;
}

std::wstring own_sid() {
    HANDLE raw = nullptr;
    OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &raw);
    const Handle token = owned(raw);
    std::vector<char> user(sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE);
    DWORD size = 0;
    if (!GetTokenInformation(token.get(), TokenUser, user.data(), static_cast<DWORD>(user.size()), &size))
        fail_with(GetLastError(), "identify", "this account");
    return spelled_sid(reinterpret_cast<const TOKEN_USER*>(user.data())->User.Sid);
}

bool is_ours_or_the_systems(HANDLE item) {
    PSID owner = nullptr;
    PSECURITY_DESCRIPTOR raw = nullptr;
    if (GetSecurityInfo(item, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, &owner, nullptr, nullptr, nullptr, &raw) != 0)
        return false;
    const LocalMemory memory(raw, LocalFree);
    return owner && (IsWellKnownSid(owner, WinLocalSystemSid) || IsWellKnownSid(owner, WinBuiltinAdministratorsSid) ||
                     spelled_sid(owner) == own_sid());
}

bool write_whole(HANDLE file, std::string_view bytes) {
    DWORD written = 0;
    return WriteFile(file, bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr) &&
           written == bytes.size();
}

class StreamDestination final : public Destination {
public:
    StreamDestination(Handle stream, bool is_output) : stream_(std::move(stream)), is_output_(is_output) {}

    bool is_standard_output() const override { return is_output_; }
    void write(std::string_view bytes, Audience /*audience*/) const override {
        if (!write_whole(stream_.get(), bytes))
            fail_with(GetLastError(), "write", "to the stream");
    }

private:
    Handle stream_;
    bool is_output_;
};

class FileDestination final : public Destination {
public:
    FileDestination(const std::string& path, DestinationRules rules)
        : path_(absolute_path(path)), rules_(std::move(rules)) {
        for (int links = 0; follow_first_link(); ++links)
            if (links == most_links)
                throw UsageError("it leads through too many links");
        judge_what_is_there();
        if (!can_write(parent_of(path_)))
            throw Failure(format("{} cannot be written", parent_of(path_)));
    }

    void write(std::string_view bytes, Audience audience) const override {
        const InterruptsHeld held;
        // An empty folder can be made a junction while it is held.
        for (const std::string& folder : ancestors_of(path_))
            if (link_status(folder).kind == FileKind::Link)
                throw Failure(format("{} has become a link", folder));
        SECURITY_ATTRIBUTES security{sizeof security, nullptr, FALSE};
        if (audience == Audience::Owner && !ConvertStringSecurityDescriptorToSecurityDescriptorW(
                                               (L"D:P(A;;FA;;;SY)(A;;FA;;;" + own_sid() + L")").c_str(),
                                               SDDL_REVISION_1, &security.lpSecurityDescriptor, nullptr))
            fail_with(GetLastError(), "protect", path_);
        const LocalMemory memory(security.lpSecurityDescriptor, LocalFree);
        const DWORD flags = judge_what_is_there() ? MOVEFILE_REPLACE_EXISTING : 0;
        const std::wstring temporary = system_string(join_path(parent_of(path_), new_temporary_name()));
        Handle file = owned(CreateFileW(temporary.c_str(), GENERIC_WRITE, 0, &security, CREATE_NEW, 0, nullptr));
        if (file && write_whole(file.get(), bytes) && FlushFileBuffers(file.get())) {
            file.reset();
            if (move_patiently(temporary, system_string(path_), flags))
                return;
        }
        const DWORD error = GetLastError();
        file.reset();
        DeleteFileW(temporary.c_str());
        fail_with(error, "write", path_);
    }

private:
    /// Holds each folder on the way, so that none can be renamed or removed. Returns whether it met a link.
    bool follow_first_link() {
        Strings steps = ancestors_of(path_);
        std::reverse(steps.begin(), steps.end());
        steps.push_back(path_);
        for (const std::string& step : steps) {
            Handle item = owned(CreateFileW(system_string(step).c_str(), READ_CONTROL | FILE_TRAVERSE,
                                            FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, OPEN_EXISTING,
                                            FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT, nullptr));
            const FileKind kind = link_status(step).kind;
            if (kind == FileKind::Link) {
                if (!item || !is_ours_or_the_systems(item.get()))
                    throw UsageError(format("{} is another account's link, which is not followed", step));
                path_ = normalized(absolute_path(read_link(step), parent_of(step)) + path_.substr(step.size()));
                return true;
            }
            if (step == parent_of(path_) && kind != FileKind::Directory)
                throw UsageError(format("there is no folder {}", step));
            if (step != path_)
                folders_.push_back(std::move(item));
        }
        return false;
    }

    /// Returns whether there is a file to replace.
    bool judge_what_is_there() const {
        const FileInfo file = known_link_status(path_);
        if (file.kind == FileKind::Absent)
            return false;
        rules_.judge(file, [&] { return read_file(path_, file.size).value_or(""); });
        return true;
    }

    std::string path_;
    DestinationRules rules_;
    std::vector<Handle> folders_;
};

} // namespace

std::unique_ptr<Destination> open_destination(const std::string& path, const DestinationRules& rules) {
    if (Handle stream = open_stream(path, GENERIC_WRITE))
        return std::make_unique<StreamDestination>(std::move(stream), descriptor_named(path, 1) == 1);
    return std::make_unique<FileDestination>(path, rules);
}

} // namespace icd::os
