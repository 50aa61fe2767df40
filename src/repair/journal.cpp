#include "repair/journal.h"

#include "base/clock.h"
#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "os/files.h"
#include "os/ownership.h"
#include "os/process.h"
#include "os/scratch.h"
#include "os/system.h"
#include "repair/actions.h"
#include "repair/edits.h"
#include "wording/phrases.h"

#include <utility>

namespace icd {
namespace {

constexpr size_t largest_record = 1 << 30;

std::string usual_directory() {
    const Environment environment = os::environment();
    const auto variable = [&](const char* name) { return value_of(environment, name).value_or(""); };
    if (os::family() != os::Family::Linux) {
        const std::string base =
            windows_value_of(environment, os::elevated() ? "ProgramData" : "LocalAppData").value_or("");
        return join_path(os::from_windows_path(base.empty() ? "C:\\ProgramData" : base), "icd-doctor");
    }
    if (os::elevated())
        return "/var/lib/icd-doctor";
    const std::string home = is_absolute(variable("HOME")) ? variable("HOME") : os::current_account().home;
    return join_path(is_absolute(variable("XDG_STATE_HOME")) ? variable("XDG_STATE_HOME")
                                                             : join_path(home, ".local/state"),
                     "icd-doctor");
}

/// Throws Failure, with a clause that completes "cannot use FILE: ".
Record read_record(const ByteSource& file) try {
    if (file.size() > largest_record)
        throw Failure(format("it has {}, and the limit is {}", byte_size(file.size()), byte_size(largest_record)));
    // JSON has no NUL, and a file that a crash has padded with them is not worth reading whole.
    std::string text;
    for (std::string block = " "; !block.empty() && !contains(block, {"\0", 1}); text += block)
        block = file.read(text.size(), 1 << 20);
    return decode_record(text);
} catch (const std::bad_alloc&) {
    throw Failure(format("its {} do not fit in memory", byte_size(file.size())));
}

/// The first release's Cygwin build recorded POSIX paths, without saying whose.
Record with_windows_paths(const Record& record, const std::vector<CygwinTree>& cygwins) {
    if (os::family() != os::Family::Windows ||
        !any_of(record.edits, [](const Edit& e) { return starts_with(e.place, "/"); }))
        return record;
    for (const CygwinTree& tree : cygwins) {
        Record spelled = record;
        for (Edit& edit : spelled.edits)
            edit.place = edit.in_registry() ? edit.place : tree.to_windows(edit.place);
        if (cygwins.size() == 1 || !any_of(spelled.edits, [](const Edit& e) { return !is_ready_for(e.reversed()); }))
            return spelled;
    }
    throw Failure("it has the paths of a Cygwin that is not found. Undo it with that Cygwin's icd-doctor, or name its "
                  "folder with --cygwin-root");
}

uint64_t number_of(const std::string& path) {
    const std::string name = file_name(path);
    return ends_with(name, ".json") ? parse_number(name.substr(0, name.size() - 5)).value_or(0) : 0;
}

} // namespace

Journal::Journal(const std::string& directory, std::vector<CygwinTree> cygwins)
    : directory_(directory.empty() ? usual_directory() : os::absolute_path(directory)), cygwins_(std::move(cygwins)) {
    os::known_link_status(join_path(directory_, "."));
    refuse_if_untrusted(directory_);
    directory_ = os::real_path(directory_);
}

void Journal::refuse_if_untrusted(const std::string& path) const {
    if (!os::elevated())
        return;
    const auto exposure = os::family() == os::Family::Linux ? os::UserAccess().to_replace(path) : os::exposure_of(path);
    if (exposure)
        throw Failure(format("refusing the journal in {}: {}. A journal is a list of files to overwrite; choose "
                             "another place with --state-dir.",
                             directory_, describe(*exposure)));
}

bool Journal::exists() const {
    return os::known_link_status(directory_).kind == FileKind::Directory;
}

Strings Journal::files() const {
    const auto items = os::list_directory(directory_);
    if (!items && exists())
        throw PermissionDenied(format("cannot read {}", directory_));
    Strings paths = mapped(items.value_or(std::vector<DirectoryItem>()),
                           [&](const DirectoryItem& item) { return join_path(directory_, item.name); });
    erase_where(paths, [](const std::string& path) { return number_of(path) == 0; });
    std::sort(paths.begin(), paths.end(),
              [](const std::string& a, const std::string& b) { return number_of(a) < number_of(b); });
    return paths;
}

Record Journal::read(const std::string& path) const {
    refuse_if_untrusted(path);
    const auto file = os::open_file(path);
    if (!file)
        throw PermissionDenied(format("cannot read {}", path));
    try {
        return with_windows_paths(read_record(*file), cygwins_);
    } catch (const ReadError&) {
        throw;
    } catch (const Failure& failure) {
        throw Failure(format("cannot use {}: {}. Move it away to go on without it.", path, failure.what()));
    }
}

std::optional<Record> Journal::last() const {
    const Strings paths = files();
    return paths.empty() ? std::nullopt : std::optional(read(paths.back()));
}

std::vector<Record> Journal::last_run() const {
    const Strings paths = files();
    std::vector<Record> records;
    for (auto path = paths.rbegin(); path != paths.rend() && (records.empty() || !records.front().run.empty());
         ++path) {
        const Record record = read(*path);
        if (!records.empty() && record.run != records.front().run)
            break;
        records.push_back(record);
    }
    return records;
}

void Journal::write(const std::string& path, const Record& record) const {
    const std::string text = encode_record(record);
    if (text.size() > largest_record)
        throw Failure(format("the journal of this fix would pass its limit of {}", byte_size(largest_record)));
    os::write_file(path, text, {0600});
}

void Journal::lock(double seconds, const std::function<void()>& on_wait) {
    os::make_directories(parent_of(directory_));
    try {
        if (!exists())
            os::make_protected_directory(directory_);
    } catch (const Failure&) {
        if (!exists()) // Another run may have been quicker.
            throw;
    }
    refuse_if_untrusted(directory_);
    if (!lock_)
        lock_ = os::wait_for_lock(join_path(directory_, "lock"), seconds, on_wait);
    os::remove_temporary_files(directory_);
}

bool Journal::recover() {
    const auto record = last();
    if (record && !record->finished)
        roll_back();
    return record && !record->finished;
}

void Journal::begin(const std::vector<Edit>& edits, const std::string& run, const std::optional<Action>& action) {
    const os::InterruptsHeld held;
    const Strings paths = files();
    const std::string path =
        join_path(directory_, format("{:06}.json", paths.empty() ? 1 : number_of(paths.back()) + 1));
    const Record record{false, time_now(), edits, action, run};
    write(path, record);
    in_hand_ = {path, record};
    size_t index = 0;
    try {
        for (; index < edits.size(); ++index) {
            prove_reversible(edits[index]);
            apply_edit(edits[index]);
        }
    } catch (const std::exception& error) {
        in_hand_->second.edits.resize(index);
        abandon();
        if (dynamic_cast<const ItemRefused*>(&error) || dynamic_cast<const ReadError*>(&error))
            throw EditRefused(error.what(), index);
        throw;
    }
}

void Journal::commit() {
    const os::InterruptsHeld held;
    if (in_hand_) {
        Record finished = in_hand_->second;
        finished.finished = true;
        write(in_hand_->first, finished);
    }
    in_hand_.reset();
}

void Journal::abandon() {
    if (const auto made = std::exchange(in_hand_, std::nullopt))
        reverse(made->first, made->second);
}

void Journal::roll_back() {
    const os::InterruptsHeld held;
    auto record = last();
    if (!record)
        return;
    const std::string path = files().back();
    if (record->finished) { // If this is cut short, the next run finishes it.
        record->finished = false;
        try {
            write(path, *record);
        } catch (const Failure& failure) {
            throw Failure(format("{}\nThe journal is written first, so nothing was undone.", failure.what()));
        }
    }
    reverse(path, *record);
}

void Journal::reverse(const std::string& path, const Record& record) const {
    const os::InterruptsHeld held;
    try {
        reverse_what_was_made(record.edits);
        if (record.action)
            reverse_action(*record.action);
        os::remove_item(path);
    } catch (const Failure& failure) {
        throw HalfReversed(
            format("{}\nThe fix of {} is not yet reversed in full, though every entry is whole. Once that "
                   "is mended, undo --write finishes the work.",
                   failure.what(), record.time));
    }
}

} // namespace icd
