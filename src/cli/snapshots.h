// Takes a snapshot of this machine, or reads the one that --from names.
#pragma once

#include "cli/invocation.h"
#include "model/examination.h"
#include "model/snapshot.h"

namespace icd {

/// Of the variables, it keeps only those that rules read, and those that a trial has blamed.
Snapshot snapshot_of(Facts facts, const std::vector<DeviceTest>& tests = {});

/// From a file or a stream. Throws UsageError or Failure, naming it.
Snapshot load_snapshot(const std::string& path);
/// Throws UsageError for an option that says where to look, since nothing is looked at.
void refuse_examining_options(const Invocation& invocation, std::string_view because_of);

/// Read from --from, or else taken now.
Snapshot obtain_snapshot(const Invocation& invocation, bool all_properties = false);
/// The same with its findings, and saved if --save asks for that.
Examination obtain_examination(const Invocation& invocation, bool all_properties = false);

/// With the further facts that --save and report want.
Snapshot snapshot_for(const Invocation& invocation, Facts facts);

/// Runs the command that follows `--`. Its output goes to standard error where ours takes standard output.
Snapshot traced_snapshot(const Invocation& invocation, bool takes_standard_output);

} // namespace icd
