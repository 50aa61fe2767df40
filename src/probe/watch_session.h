// Sets out the watcher and its record in a scratch directory, for the processes that are to be watched.
#pragma once

#include "base/host_types.h"
#include "formats/watch_record.h"
#include "os/process.h"
#include "os/scratch.h"

namespace icd {

class WatchSession {
public:
    /// It takes room for the record in a temporary directory.
    static bool is_possible();

    /// `user` is the account that the watched processes run as, if that is not ours.
    explicit WatchSession(bool reports_all_loads, std::optional<unsigned> user = {});

    /// The value of LD_PRELOAD for a process that would otherwise have these variables.
    std::string preload_list(const Environment& variables) const;

    /// Runs the user's program.
    os::Termination run(const os::Command& command, const os::Attachment& attachment) const;
    /// On Windows, the loaders in watched processes will find only these drivers, in this order.
    void isolate(const Strings& drivers) const;

    WatchRecord read() const;
    /// Those that watched processes of root's changed to. Unlike the record, only root can have written this.
    std::vector<Account> accounts_taken() const;

private:
    std::string library() const;
    os::ScratchDirectory directory_{os::ScratchDirectory::WithPlainName};
};

} // namespace icd
