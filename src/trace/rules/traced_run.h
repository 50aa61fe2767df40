// Holds what the rules for a traced program share.
#pragma once

#include "knowledge/programs.h"
#include "model/finding.h"
#include "query/loaders.h"

#include <functional>

namespace icd {

struct TracedRun {
    const Facts& facts;
    const Program& program;
    const ProgramRun& run;
    const KnownProgram& known;
    std::vector<UsableDevice> devices;
    bool scan_found_errors;

    Finding finding(Code code, Severity severity, const std::string& what) const;
    bool asked(const Driver* driver) const;
    bool uses_another_back_end() const;
    /// "No call failed. ", where that is so.
    std::string clean_record() const;
    std::vector<Advice> steer_to(const UsableDevice& device) const;
};

/// A GPU before any other.
const UsableDevice* best_where(const TracedRun& traced, const std::function<bool(const UsableDevice&)>& test);

struct Feature {
    std::string name;
    std::function<bool(const Device&)> is_in;
};

Feature fp64();
Feature fp16();
Feature images();

/// `what` stands between the program's name and the feature's, as "needs" does.
Finding describe_lack(const TracedRun& traced, const UsableDevice& lacking, const Feature& feature, Severity severity,
                      const std::string& what);

std::optional<Finding> judge_watching(const TracedRun& traced);
std::optional<Finding> judge_fork(const TracedRun& traced);
std::optional<Finding> judge_hang(const TracedRun& traced);
std::optional<Finding> judge_crash(const TracedRun& traced);
std::optional<Finding> judge_failed_call(const TracedRun& traced);
std::optional<Finding> judge_sanitizer(const TracedRun& traced);
std::optional<Finding> judge_settings_file(const TracedRun& traced);

} // namespace icd
