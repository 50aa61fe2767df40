// Writes to a place that the user has named, which may be a slip of the hand, or within another account's reach.
#pragma once

#include "base/host_types.h"

#include <functional>
#include <memory>

namespace icd::os {

struct DestinationRules {
    std::string replaceable_kind; ///< For messages: "a snapshot".
    /// Asked of a file that is in the way, unless it is empty or longer than `largest_replaceable`.
    std::function<bool(std::string_view bytes)> is_replaceable;
    size_t largest_replaceable = 0;
    /// Who called sudo. The file becomes theirs where they could have made it themselves.
    std::optional<Account> caller;

    /// Throws UsageError unless a regular file may give way. `read` gives its bytes.
    void judge(const FileInfo& file, const std::function<std::string()>& read) const;
};

enum class Audience { Owner, Anyone };

/// A stream, or a name in a folder that is held open, so that a later change to the path cannot redirect the write.
class Destination {
public:
    virtual ~Destination() = default;
    virtual bool is_standard_output() const { return false; }
    /// A file is replaced in one step, after what then has its name is judged afresh. The umask is obeyed.
    virtual void write(std::string_view bytes, Audience audience) const = 0;
};

/// Changes nothing, and follows no link of another account's. Throws UsageError or Failure, with a clause.
std::unique_ptr<Destination> open_destination(const std::string& path, const DestinationRules& rules);

} // namespace icd::os
