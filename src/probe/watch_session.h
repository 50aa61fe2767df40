// Sets out the watcher and its record in a scratch directory, for the processes that are to be watched.
#pragma once

#include "base/host_types.h"
#include "formats/watch_record.h"
#include "os/scratch.h"

namespace icd {

class WatchSession {
public:
    /// It takes Linux, and room for the record in a temporary directory.
    static bool is_possible();

    /// `user` is the account that the watched processes run as, if that is not ours.
    explicit WatchSession(bool reports_all_loads, std::optional<unsigned> user = {});

    /// The value of LD_PRELOAD for a process that would otherwise have these variables.
    std::string preload_list(const Environment& variables) const;

    WatchRecord read() const;
    /// Those that watched processes of root's changed to. Unlike the record, only root can have written this.
    std::vector<Account> accounts_taken() const;

private:
    os::ScratchDirectory directory_{os::ScratchDirectory::WithPlainName};
};

} // namespace icd
