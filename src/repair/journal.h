// Keeps the record of each fix, so that `undo` can reverse it.
#pragma once

#include "base/errors.h"
#include "model/cygwin_tree.h"
#include "os/changes.h"
#include "repair/record.h"

#include <functional>

namespace icd {

/// Reversing a record failed on the way. Every entry is whole, and the next run goes on from there.
struct HalfReversed : Failure {
    using Failure::Failure;
};

/// One edit could not be made, and the others have been reversed. They can be made without it.
struct EditRefused : Failure {
    EditRefused(const std::string& reason, size_t position) : Failure(reason), index(position) {}
    size_t index;
};

/// The records of past fixes, oldest first, in the state directory.
class Journal {
public:
    /// An empty path is this user's usual place. Throws Failure for a directory that root must not trust.
    /// `cygwins` are for reading a record that has Cygwin's paths.
    explicit Journal(const std::string& directory, std::vector<CygwinTree> cygwins = {});

    const std::string& directory() const { return directory_; }
    // These throw Failure where they cannot tell.
    bool exists() const;
    Strings files() const;
    size_t size() const { return files().size(); }
    std::optional<Record> last() const;
    /// The last record and the earlier ones of its run, the latest first.
    std::vector<Record> last_run() const;

    /// Makes the directory if need be, and waits for any other run. Needed before any change.
    void lock(double seconds, const std::function<void()>& on_wait);
    /// Reverses a run that was cut short. Returns whether there was one.
    bool recover();

    /// Records the edits, then makes them. If one fails, all are reversed. Throws EditRefused or Failure.
    /// The action is the caller's to make next.
    void begin(const std::vector<Edit>& edits, const std::string& run = {}, const std::optional<Action>& action = {});
    void commit();
    /// Reverses the last record, finished or not, and drops it.
    void roll_back();
    /// Reverses what `begin` made, unless it has been committed or rolled back.
    void abandon();

private:
    Record read(const std::string& path) const;
    void reverse(const std::string& path, const Record& record) const;
    void write(const std::string& path, const Record& record) const;
    void refuse_if_untrusted(const std::string& path) const;

    std::string directory_;
    std::vector<CygwinTree> cygwins_;
    std::unique_ptr<os::Lock> lock_;
    /// The record between `begin` and its end, with its path. A failing disk must not keep us from reversing it.
    std::optional<std::pair<std::string, Record>> in_hand_;
};

} // namespace icd
