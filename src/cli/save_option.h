// Carries out --save.
#pragma once

#include "cli/output_file.h"
#include "model/snapshot.h"

namespace icd {

class SaveOption {
public:
    explicit SaveOption(const Invocation& invocation);

    bool takes_standard_output() const { return file_.takes_standard_output(); }
    /// Does nothing without --save.
    void save(const Snapshot& snapshot) const;

private:
    OutputFile file_;
    bool is_of_this_machine_;
};

} // namespace icd
