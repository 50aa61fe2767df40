// Carries out the options that scan and verify have for monitors: --ignore, --strict, --brief and --metrics.
#pragma once

#include "cli/output_file.h"
#include "model/examination.h"

namespace icd {

class HealthCheck {
public:
    /// Refuses a wrong option before any work is done.
    explicit HealthCheck(const Invocation& invocation);

    /// Ignoring the cause does not make a machine without a device pass.
    void ignore_as_asked(Findings& findings, bool has_a_device) const;

    /// Prints `output`, or the one line, and returns the exit status.
    int conclude(const Facts& facts, const std::vector<DeviceTest>* measured, const Findings& findings,
                 const std::string& verdict, const std::string& output) const;

private:
    const Invocation& invocation_;
    OutputFile metrics_;
};

} // namespace icd
