// Carries out --save.
#pragma once

#include "cli/invocation.h"
#include "model/snapshot.h"
#include "os/destination.h"

namespace icd {

/// Made before any work is done, so that a place which cannot take a snapshot is refused at once.
class SaveOption {
public:
    /// Throws UsageError or Failure. Where the snapshot is to have standard output, `print` gives way to it.
    explicit SaveOption(const Invocation& invocation);

    bool takes_standard_output() const { return destination_ && destination_->is_standard_output(); }
    /// Does nothing without --save.
    void save(const Snapshot& snapshot) const;

private:
    std::string path_;
    bool is_of_this_machine_;
    std::unique_ptr<os::Destination> destination_;
};

} // namespace icd
