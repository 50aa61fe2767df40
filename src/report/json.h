// Makes each command's `--json` output.
#pragma once

#include "knowledge/catalogue.h"
#include "knowledge/opencl_errors.h"
#include "model/comparison.h"
#include "model/edit.h"
#include "model/examination.h"
#include "model/isolated_run.h"
#include "model/sdk.h"
#include "model/verification.h"
#include "report/devices_text.h"

namespace icd {

// Each returns one object, in valid UTF-8 whatever it is given. docs/schemas describes them.

/// What fix and undo add to a scan.
struct ChangeReport {
    std::vector<Edit> edits;
    bool written = false;
    Verification proof;
    Strings remarks;
    std::vector<std::pair<std::string, std::string>> steps = {}; ///< Each of `fix --all`, and what became of it.
};

std::string scan_json(const Examination& examination);
std::string trace_json(const Examination& examination);
std::string changes_json(std::string_view command, const Examination& examination, const ChangeReport& changes);
std::string verify_json(const Facts& facts, const Verification& verification, const Findings& findings,
                        double min_bandwidth);
std::string devices_json(const std::vector<ListedDevice>& devices, const Findings& findings);
std::string sdk_json(const Sdk& sdk, const Findings& findings);
std::string isolate_json(const std::vector<const Driver*>& drivers, const EnvironmentChanges& selection);
std::string explain_json(const std::vector<CatalogueRow>& rows);
std::string explain_json(const OpenClError& error);
std::string report_json(const std::string& markdown, const Findings& findings);
std::string diff_json(const Comparison& comparison, const std::string& since, const Findings& findings);
std::string error_json(std::string_view command, const std::string& message);

/// A c_cpp_properties.json.
std::string as_vscode(const Sdk& sdk);

std::string runs_json(const std::vector<IsolatedRun>& runs);

} // namespace icd
