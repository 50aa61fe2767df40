#include "repair/journal.h"

#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "discover/trust.h"
#include "os/files.h"
#include "os/process.h"
#include "os/scratch.h"
#include "os/system.h"
#include "repair/edits.h"

#include <array>
#include <ctime>
#include <thread>

namespace icd {
namespace {

constexpr size_t largest_record = 1 << 30;

std::string usual_directory() {
    const Environment environment = os::environment();
    const auto variable = [&](const char* name) { return value_of(environment, name).value_or(""); };
    if (os::family() != os::Family::Linux) {
        const std::string base =
            os::elevated() ? variable("PROGRAMDATA") + variable("ProgramData") : variable("LOCALAPPDATA");
        return join_path(os::from_windows_path(base.empty() ? "C:\\ProgramData" : base), "icd-doctor");
    }
    if (os::elevated())
        return "/var/lib/icd-doctor";
    const std::string home = is_absolute(variable("HOME")) ? variable("HOME") : os::current_account().home;
    return join_path(is_absolute(variable("XDG_STATE_HOME")) ? variable("XDG_STATE_HOME")
                                                             : join_path(home, ".local/state"),
                     "icd-doctor");
}

std::string time_now() {
    const std::time_t now = std::time(nullptr);
    std::array<char, 32> text{};
    std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", std::gmtime(&now));
    return text.data();
}

uint64_t number_of(const std::string& path) {
    const std::string name = file_name(path);
    return ends_with(name, ".json") ? parse_number(name.substr(0, name.size() - 5)).value_or(0) : 0;
}

} // namespace

Journal::Journal(const std::string& directory)
    : directory_(directory.empty() ? usual_directory() : os::absolute_path(directory)) {
    refuse_if_untrusted(directory_);
    directory_ = os::real_path(directory_);
}

void Journal::refuse_if_untrusted(const std::string& path) const {
    if (!os::elevated())
        return;
    const std::string access =
        os::family() == os::Family::Linux ? ordinary_access_to_path(path) : os::ordinary_write_access(path);
    if (!access.empty())
        throw Failure(format("refusing the journal in {}: {}{}. A journal is a list of files to overwrite; choose "
                             "another place with --state-dir.",
                             directory_, os::family() == os::Family::Linux ? "" : path + " ", access));
}

bool Journal::exists() const {
    return os::status(directory_).kind == FileKind::Directory;
}

Strings Journal::files() const {
    Strings paths = mapped(os::list_directory(directory_).value_or(std::vector<DirectoryItem>()),
                           [&](const DirectoryItem& item) { return join_path(directory_, item.name); });
    erase_where(paths, [](const std::string& path) { return number_of(path) == 0; });
    std::sort(paths.begin(), paths.end(),
              [](const std::string& a, const std::string& b) { return number_of(a) < number_of(b); });
    return paths;
}

std::optional<Record> Journal::last() const {
    const Strings paths = files();
    if (paths.empty())
        return std::nullopt;
    refuse_if_untrusted(paths.back());
    const auto text = os::read_file(paths.back(), largest_record);
    if (!text)
        throw PermissionDenied(format("cannot read {}", paths.back()));
    try {
        return decode_record(*text);
    } catch (const Failure& failure) {
        throw Failure(format("cannot use {}: {}. Move it away to go on without it.", paths.back(), failure.what()));
    }
}

void Journal::write(const std::string& path, const Record& record) const {
    os::write_file(path, encode_record(record), 0600);
}

void Journal::lock(const std::function<void()>& on_wait) {
    os::make_directories(parent_of(directory_));
    try {
        if (!exists())
            os::make_protected_directory(directory_);
    } catch (const Failure&) {
        if (!exists()) // Another run may have been quicker.
            throw;
    }
    refuse_if_untrusted(directory_);
    for (bool first = true; !lock_ && !(lock_ = os::try_lock(join_path(directory_, "lock"))); first = false) {
        if (first)
            on_wait();
        os::throw_if_interrupted();
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    os::remove_item(join_path(directory_, os::temporary_name));
}

bool Journal::recover() {
    const auto record = last();
    if (record && !record->finished)
        roll_back();
    return record && !record->finished;
}

void Journal::begin(const std::vector<Edit>& edits) {
    const Strings paths = files();
    write(join_path(directory_, format("{:06}.json", paths.empty() ? 1 : number_of(paths.back()) + 1)),
          {false, time_now(), edits});
    try {
        for (const Edit& edit : edits)
            apply_edit(edit);
    } catch (const Failure&) {
        roll_back();
        throw;
    }
}

void Journal::commit() {
    if (auto record = last()) {
        record->finished = true;
        write(files().back(), *record);
    }
}

void Journal::roll_back() {
    auto record = last();
    if (!record)
        return;
    if (record->finished) { // If this is cut short, the next run finishes it.
        record->finished = false;
        try {
            write(files().back(), *record);
        } catch (const Failure& failure) {
            throw Failure(format("{}\nThe journal is written first, so nothing was undone.", failure.what()));
        }
    }
    try {
        reverse_what_was_made(record->edits);
        os::remove_item(files().back());
    } catch (const Failure& failure) {
        throw HalfReversed(
            format("{}\nThe fix of {} is not yet reversed in full, though every entry is whole. Once that "
                   "is mended, undo --write finishes the work.",
                   failure.what(), record->time));
    }
}

} // namespace icd
