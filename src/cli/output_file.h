// Carries out an option that names a file to write, such as --metrics.
#pragma once

#include "cli/invocation.h"
#include "os/destination.h"

namespace icd {

/// Made before any work is done, so that a place which cannot take the file is refused at once.
class OutputFile {
public:
    /// Throws UsageError or Failure. Where the file is to have standard output, `print` gives way to it.
    OutputFile(const Invocation& invocation, const std::string& option, os::DestinationRules rules);

    bool is_wanted() const { return destination_ != nullptr; }
    bool takes_standard_output() const { return destination_ && destination_->is_standard_output(); }
    /// Does nothing without the option.
    void write(std::string_view bytes, os::Audience audience = os::Audience::Anyone) const;

private:
    std::string path_;
    std::string kind_;
    std::unique_ptr<os::Destination> destination_;
};

} // namespace icd
