#include "os/scratch.h"

#include "base/errors.h"
#include "base/paths.h"
#include "os/files.h"
#include "os/system.h"

#include <boost/filesystem/operations.hpp>
#include <fstream>

namespace icd::os {
namespace {

constexpr std::string_view name_prefix = "icd-doctor-scratch-";
constexpr std::string_view lock_name = "in-use";

boost::filesystem::path boost_path(const std::string& path) {
    return {system_string(path)};
}

Strings usable_places() {
    Strings roomy;
    Strings others;
    for (const std::string& place : temporary_places()) {
        if (!is_absolute(place) || status(place).kind != FileKind::Directory || !can_write(place))
            continue;
        const Volume volume = volume_of(place);
        (volume.no_exec || volume.free_bytes < (16U << 20) ? others : roomy).push_back(real_path(place));
    }
    roomy.insert(roomy.end(), others.begin(), others.end());
    return roomy;
}

} // namespace

ScratchDirectory::ScratchDirectory() {
    const Strings places = usable_places();
    if (places.empty())
        throw Failure("no temporary directory is writable; set TMPDIR to one that is");
    holder_ = join_path(places.front(), std::string(name_prefix) + boost::filesystem::unique_path().string());
    path_ = join_path(holder_, "files");
    make_directory(holder_);
    in_use_ = try_lock(join_path(holder_, lock_name));
    make_directory(path_);
}

ScratchDirectory::~ScratchDirectory() {
    remove_tree(path_);
    in_use_.reset();
    remove_tree(holder_);
}

bool can_make_scratch() {
    return !usable_places().empty();
}

void remove_abandoned_scratch() {
    for (const std::string& place : usable_places()) {
        for (const DirectoryItem& item : list_directory(place).value_or(std::vector<DirectoryItem>())) {
            if (!starts_with(item.name, name_prefix) || item.kind != FileKind::Directory)
                continue;
            const std::string holder = join_path(place, item.name);
            // `files` is made after the lock is taken, so a directory that is still being set up is left alone.
            if (link_status(holder).owner != user_id() || !status(join_path(holder, "files")).exists())
                continue;
            try {
                const bool abandoned = try_lock(join_path(holder, lock_name)) != nullptr;
                if (abandoned)
                    remove_tree(holder);
            } catch (const Failure&) { // Its owner removed it just now.
            }
        }
    }
}

void make_directories(const std::string& path) {
    if (status(path).kind == FileKind::Directory || parent_of(path) == path)
        return;
    make_directories(parent_of(path));
    try {
        make_directory(path);
    } catch (const Failure&) {
        if (status(path).kind != FileKind::Directory) // Another run may have been quicker.
            throw;
    }
}

void remove_tree(const std::string& path) {
    boost::system::error_code ignored;
    boost::filesystem::remove_all(boost_path(path), ignored);
}

void write_scratch_file(const std::string& path, std::string_view bytes) {
    {
        std::ofstream file(system_string(path).c_str(), std::ios::binary);
        if (!file.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush())
            throw Failure(format("cannot write {}; is the disk full?", path));
    }
    namespace fs = boost::filesystem;
    fs::permissions(boost_path(path), fs::owner_read | fs::owner_write | fs::group_read | fs::others_read);
}

} // namespace icd::os
