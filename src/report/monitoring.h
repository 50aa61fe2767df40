// Writes results for monitors: one line, Prometheus text, and JUnit XML.
#pragma once

#include "model/examination.h"
#include "model/isolated_run.h"

namespace icd {

/// The state and the worst finding's code come first, since monitors keep only the start.
std::string brief_line(const std::string& verdict, const Findings& findings, bool is_well);
/// The line for a run that could not finish.
std::string brief_failure(const std::string& message);

bool holds_only_our_metrics(std::string_view text);

/// `measured` are the tests of verify. Where it is null, the devices are those of a scan.
std::string as_metrics(const Facts& facts, const std::vector<DeviceTest>* measured, const Findings& findings,
                       bool is_well);

constexpr std::string_view junit_suite = "<testsuite name=\"icd-doctor isolate\"";

std::string as_junit(const std::vector<IsolatedRun>& runs);

} // namespace icd
