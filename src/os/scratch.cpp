#include "os/scratch.h"

#include "base/errors.h"
#include "base/paths.h"
#include "os/boost_path.h"
#include "os/files.h"
#include "os/ownership.h"

#include <fstream>

namespace icd::os {
namespace {

constexpr std::string_view name_prefix = "icd-doctor-scratch-";
constexpr std::string_view lock_name = "in-use";
constexpr std::string_view files_name = "files";

/// Root keeps code there, so no user may be able to swap the directory for another.
bool is_usable(const std::string& place) {
    return is_absolute(place) && status(place).kind == FileKind::Directory && can_write(place) &&
           (family() != Family::Linux || !elevated() || !UserAccess().to_replace(join_path(place, name_prefix)));
}

bool is_roomy(const std::string& place) {
    const Volume volume = volume_of(place);
    return !volume.no_exec && volume.free_bytes >= (16U << 20);
}

/// The later places are not touched where an earlier one serves: a home may be slow, or dead.
std::string best_place(ScratchDirectory::Naming naming = ScratchDirectory::WithAnyName) {
    std::string cramped;
    for (const std::string& place : temporary_places()) {
        if (!is_usable(place) || (naming == ScratchDirectory::WithPlainName && family() == Family::Linux &&
                                  real_path(place).find_first_of(" :$'") != std::string::npos))
            continue;
        if (is_roomy(place))
            return real_path(place);
        cramped = cramped.empty() ? real_path(place) : cramped;
    }
    return cramped;
}

/// The holder goes only if it is empty, since its maker may have taken the lock just now.
void remove_scratch(const std::string& holder, std::unique_ptr<Lock> in_use) {
    remove_tree(join_path(holder, files_name));
    in_use.reset();
    boost::system::error_code ignored;
    fs::remove(boost_path(holder), ignored);
}

} // namespace

ScratchDirectory::ScratchDirectory(Naming naming) {
    const std::string place = best_place(naming);
    if (place.empty())
        throw Failure("no temporary directory is writable; set TMPDIR to one that is");
    // Until it is locked, another run may take the directory for abandoned, and remove it.
    for (int attempts_left = 8; !in_use_; --attempts_left) {
        holder_ = join_path(place, std::string(name_prefix) + fs::unique_path().string());
        if (family() == Family::Windows && elevated()) // The same user's unelevated programs must not swap a DLL in it.
            make_protected_directory(holder_);
        else
            make_directory(holder_);
        try {
            in_use_ = try_lock(join_path(holder_, lock_name));
        } catch (const Failure&) {
            if (attempts_left <= 0)
                throw;
        }
    }
    path_ = join_path(holder_, files_name);
    make_directory(path_);
}

ScratchDirectory::~ScratchDirectory() {
    remove_scratch(holder_, std::move(in_use_));
}

bool can_make_scratch() {
    return !best_place().empty();
}

bool has_room_for_scratch(ScratchDirectory::Naming naming) {
    const std::string place = best_place(naming);
    return !place.empty() && is_roomy(place);
}

void remove_abandoned_scratch() {
    for (const std::string& given : temporary_places()) {
        const std::string place = is_absolute(given) ? real_path(given) : "";
        for (const DirectoryItem& item : items_if_readable(place)) {
            const std::string holder = join_path(place, item.name);
            if (!starts_with(item.name, name_prefix) || item.kind != FileKind::Directory ||
                link_status(holder).owner != user_id() || !is_usable(place))
                continue;
            try {
                if (auto in_use = try_lock(join_path(holder, lock_name)))
                    remove_scratch(holder, std::move(in_use));
            } catch (const Failure&) { // Its owner removed it just now.
            }
        }
    }
}

void make_directories(const std::string& path) {
    const std::string existing = nearest_existing(path);
    known_link_status(path);                      // So that a dead mount is met with a deadline.
    if (status(path).kind == FileKind::Directory) // Boost takes a volume that is mounted on Windows for a file.
        return;
    boost::system::error_code error;
    fs::create_directories(boost_path(path), error);
    // Programs of other users must get in, whatever the umask.
    for (std::string made = path; !error && made != existing; made = parent_of(made))
        fs::permissions(boost_path(made), fs::all_all & ~(fs::group_write | fs::others_write), error);
    if (error == boost::system::errc::permission_denied)
        throw PermissionDenied(format("cannot create {}: {}", path, error.message()));
    if (error)
        throw Failure(format("cannot create {}: {}", path, error.message()));
}

void remove_tree(const std::string& path) {
    boost::system::error_code ignored;
    fs::remove_all(boost_path(path), ignored);
}

void write_scratch_file(const std::string& path, std::string_view bytes) {
    {
        std::ofstream file(system_string(path).c_str(), std::ios::binary);
        if (!file.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush())
            throw Failure(format("cannot write {}; is the disk full?", path));
    }

    fs::permissions(boost_path(path), fs::owner_read | fs::owner_write | fs::group_read | fs::others_read);
}

} // namespace icd::os
