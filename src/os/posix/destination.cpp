#include "os/destination.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "os/changes.h"
#include "os/files.h"
#include "os/interrupts.h"
#include "os/posix/descriptor.h"
#include "os/posix/flavour.h"
#include "os/posix/streams.h"
#include "os/streams.h"
#include "os/system.h"

#include <cstdio>
#include <fcntl.h>
#include <sys/stat.h>

namespace icd::os {
namespace {

using Stat = struct stat;

bool is_same_item(const Stat& a, const Stat& b) {
    return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

Stat stat_of(int descriptor) {
    Stat item{};
    fstat(descriptor, &item);
    return item;
}

/// In a user namespace the system's own files belong to a stand-in for root, as / then does.
bool is_ours_or_the_systems(unsigned owner) {
    return owner == user_id() || owner == 0 || owner == status("/").owner ||
           (family() == Family::Cygwin && is_system_user(owner));
}

/// A name in an open folder.
struct HeldName {
    Descriptor folder;
    std::string folder_path;
    std::string name = {};

    std::string path() const {
        return name == "." ? folder_path : name == ".." ? parent_of(folder_path) : join_path(folder_path, name);
    }
    /// Cygwin's mounts need no folder above them, so there may be none to hold.
    int base() const { return folder ? folder.get() : AT_FDCWD; }
    std::string from_base() const { return folder ? name : path(); }

    std::optional<Stat> look() const {
        Stat item{};
        if (fstatat(base(), from_base().c_str(), &item, AT_SYMLINK_NOFOLLOW) == 0)
            return item;
        if (errno != ENOENT)
            fail("examine", path());
        return std::nullopt;
    }

    /// Opens the very item that was looked at.
    Descriptor open_seen(const Stat& seen, int flags) const {
        Descriptor item(openat(base(), from_base().c_str(), flags | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC));
        if (!item)
            fail("open", path());
        if (!is_same_item(seen, stat_of(item.get())))
            throw Failure(format("{} has just changed", path()));
        return item;
    }

    std::string target_of(const Stat& link) const {
        if (!is_ours_or_the_systems(link.st_uid) || link.st_nlink > 1)
            throw UsageError(format("{} is another account's link, which is not followed", path()));
        std::string target(4096, '\0');
        const ssize_t size = readlinkat(base(), from_base().c_str(), target.data(), target.size());
        // A link that was swapped out and back has a new time.
        const auto again = look();
        if (size <= 0 || !again || !is_same_item(link, *again) || link.st_ctim.tv_sec != again->st_ctim.tv_sec ||
            link.st_ctim.tv_nsec != again->st_ctim.tv_nsec)
            throw Failure(format("{} has just changed", path()));
        return target.substr(0, static_cast<size_t>(size));
    }

    std::optional<int> own_descriptor() const {
        const bool is_own = folder_path == format("/proc/{}/fd", getpid());
        return descriptor_named(is_own ? "/dev/fd/" + name : path(), STDOUT_FILENO);
    }
};

/// Follows each link itself, so that it sees who made it.
HeldName walk_to(const std::string& path) {
    HeldName at{Descriptor(open(".", directory_handle_flags)), current_directory()};
    Strings left; // The next part is the last.
    const auto turn_to = [&](const std::string& way) {
        if (starts_with(way, "/"))
            at = {Descriptor(open("/", directory_handle_flags)), "/"};
        if (family() == Family::Cygwin && starts_with(way, "//")) // A share on the network.
            at = {Descriptor(), "//"};
        if (ends_with(way, "/"))
            left.emplace_back(".");
        const Strings parts = words(way, "/");
        left.insert(left.end(), parts.rbegin(), parts.rend());
    };
    turn_to(path);
    for (int links = 0; links <= most_links;) {
        at.name = left.back();
        left.pop_back();
        if (left.empty() && at.own_descriptor())
            return at;
        const auto item = at.look();
        if (item && S_ISLNK(item->st_mode)) {
            turn_to(at.target_of(*item));
            ++links;
        } else if (left.empty()) {
            return at;
        } else if (item && S_ISDIR(item->st_mode)) {
            Descriptor next(openat(at.base(), at.from_base().c_str(), directory_handle_flags | O_NOFOLLOW));
            if (!next)
                fail("enter", at.path());
            at = {std::move(next), at.path()};
        } else if (!item && family() == Family::Cygwin && left.size() > 1) {
            at = {Descriptor(), at.path()};
        } else {
            throw UsageError(format("there is no folder {}", at.path()));
        }
    }
    throw UsageError("it leads through too many links");
}

class StreamDestination final : public Destination {
public:
    StreamDestination(Descriptor stream, bool is_named_as_output) : stream_(std::move(stream)) {
        if (!stream_ || (fcntl(stream_.get(), F_GETFL) & O_ACCMODE) == O_RDONLY)
            throw UsageError("it is not open for writing");
        const Stat item = stat_of(stream_.get());
        is_output_ = is_named_as_output || (!S_ISCHR(item.st_mode) && is_same_item(item, stat_of(STDOUT_FILENO)));
    }

    bool is_standard_output() const override { return is_output_; }
    void write(std::string_view bytes, Audience /*audience*/) const override {
        lseek(stream_.get(), 0, SEEK_END); // A file behind the descriptor keeps what it holds.
        if (!write_all(stream_.get(), bytes))
            fail("write", "to the stream");
    }

private:
    Descriptor stream_;
    bool is_output_ = false;
};

class FileDestination final : public Destination {
public:
    FileDestination(HeldName at, DestinationRules rules) : at_(std::move(at)), rules_(std::move(rules)) {
        judge_what_is_there();
        if (!can_write(at_.folder_path))
            throw Failure(format("{} cannot be written", at_.folder_path));
    }

    void write(std::string_view bytes, Audience audience) const override {
        const InterruptsHeld held;
        const auto earlier = judge_what_is_there();
        const mode_t mode = (audience == Audience::Owner ? 0600 : 0666) & (earlier ? earlier->st_mode : 0666);
        const std::string temporary = new_temporary_name();
        const Descriptor file(openat(at_.base(), temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
        if (!file)
            fail("write", at_.path());
        if (belongs_to_caller(earlier)) // Some file systems have no owners, and the file serves all the same.
            std::ignore = fchown(file.get(), rules_.caller->id, rules_.caller->group);
        const bool done = write_all(file.get(), bytes) && fsync(file.get()) == 0 && put_in_place(temporary, earlier);
        const int error = errno;
        unlinkat(at_.base(), temporary.c_str(), 0);
        errno = error;
        if (!done)
            fail("write", at_.path());
    }

private:
    std::optional<Stat> judge_what_is_there() const {
        const auto item = at_.look();
        if (!item)
            return item;
        FileInfo file;
        file.kind = S_ISREG(item->st_mode) ? FileKind::Regular : FileKind::Special;
        file.size = static_cast<uint64_t>(item->st_size);
        file.mode = can_write(at_.path()) ? item->st_mode : 0;
        file.names = item->st_nlink;
        rules_.judge(file, [&] {
            const Descriptor opened = at_.open_seen(*item, O_RDONLY | O_NONBLOCK);
            return read_stream(format("/dev/fd/{}", opened.get()), file.size).value_or("");
        });
        const Stat folder = stat_of(at_.base());
        if ((folder.st_mode & sticky_bit) != 0 && !elevated() && item->st_uid != user_id() &&
            folder.st_uid != user_id())
            throw Failure("it is another account's, in a folder where only its owner may replace it");
        if (pin_of(at_.path()) != Pin::None)
            throw Failure("it is a mount point or immutable, so it cannot be replaced");
        return item;
    }

    /// Elsewhere, as in /etc/profile.d, a file of their own would give them root's rights.
    bool belongs_to_caller(const std::optional<Stat>& earlier) const {
        const auto& caller = rules_.caller;
        const Stat folder = stat_of(at_.base());
        return caller && ((earlier && earlier->st_uid == caller->id) || folder.st_uid == caller->id ||
                          (folder.st_mode & S_IWOTH) != 0 ||
                          ((folder.st_mode & S_IWGRP) != 0 && has(caller->groups, folder.st_gid)));
    }

    /// Neither call follows a link, or alters the file that had the name.
    bool put_in_place(const std::string& temporary, const std::optional<Stat>& earlier) const {
        // A new link takes only a name that is free. Not every file system has links.
        if (!earlier && linkat(at_.base(), temporary.c_str(), at_.base(), at_.name.c_str(), 0) == 0)
            return true;
        const auto now = at_.look();
        errno = EEXIST;
        return (!now || (earlier && is_same_item(*earlier, *now) && now->st_size == earlier->st_size)) &&
               renameat(at_.base(), temporary.c_str(), at_.base(), at_.name.c_str()) == 0;
    }

    HeldName at_;
    DestinationRules rules_;
};

/// Opening its name afresh would lose its position, and so write over a log.
std::unique_ptr<Destination> share_descriptor(int number) {
    return std::make_unique<StreamDestination>(Descriptor(fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)),
                                               number == STDOUT_FILENO);
}

} // namespace

std::unique_ptr<Destination> open_destination(const std::string& path, const DestinationRules& rules) {
    if (const auto number = descriptor_named(path, STDOUT_FILENO))
        return share_descriptor(*number);
    known_link_status(absolute_path(path)); // So that a dead mount is met with a deadline.
    HeldName at = walk_to(from_windows_path(path));
    if (const auto number = at.own_descriptor())
        return share_descriptor(*number);
    const auto item = at.look();
    if (!item || !(S_ISFIFO(item->st_mode) || (S_ISCHR(item->st_mode) && is_terminal_or_null(at.path()))))
        return std::make_unique<FileDestination>(std::move(at), rules);
    if (!is_ours_or_the_systems(item->st_uid) && !(rules.caller && rules.caller->id == item->st_uid))
        throw UsageError("it is another account's pipe or terminal");
    if (item->st_nlink > 1)
        throw UsageError("it is a hard link, so the stream has another name too");
    return std::make_unique<StreamDestination>(at.open_seen(*item, O_WRONLY), false);
}

} // namespace icd::os
