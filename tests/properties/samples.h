// Opens the sample snapshots, and does with one all that the commands which read snapshots do.
#pragma once

#include "base/json.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "diagnose/diagnose.h"
#include "diagnose/requirements.h"
#include "formats/requirement_list.h"
#include "os/files.h"
#include "os/system.h"
#include "repair/plan.h"
#include "report/diff_text.h"
#include "report/edits_text.h"
#include "report/findings_text.h"
#include "report/json.h"
#include "report/markdown.h"
#include "stored/snapshot_format.h"

namespace icd {

/// The text of each, by its file's name.
inline const std::map<std::string, std::string>& sample_snapshots() {
    static const auto samples = [] {
        const std::string folder = value_of(os::environment(), "ICD_SNAPSHOTS").value_or("icd-fixtures/snapshots");
        std::map<std::string, std::string> texts;
        for (const DirectoryItem& item : os::items_if_readable(folder))
            if (ends_with(item.name, ".json"))
                texts[item.name] = os::text_if_readable(join_path(folder, item.name), largest_snapshot);
        return texts;
    }();
    return samples;
}

/// What scan, devices, report, fix and diff print.
inline std::string printed_by_every_reader(const Snapshot& snapshot, const Snapshot& other) {
    const Facts& facts = snapshot.facts;
    Examination examination{facts, diagnose(facts)};
    Findings& findings = examination.diagnosis.findings;
    findings.push_back(
        describe_unmet(facts, parse_requirement("gpu,memory>=8G,count>=99"), offered_devices(facts), findings));
    const std::vector<Edit> edits = edits_of(make_plan(facts, examination.diagnosis.repairs));
    const std::vector<ListedDevice> devices = list_devices(facts);
    Page page({});
    show_findings(page, findings);
    show_devices(page, devices);
    show_edits(page, edits);
    std::string text =
        as_markdown(examination) + devices_json(devices, {}) + changes_json("fix", examination, {edits, false, {}, {}});
    for (const Comparison& comparison : {compare(snapshot, other), compare(other, snapshot)}) {
        show_comparison(page, comparison, snapshot.time);
        text += diff_json(comparison, snapshot.time, comparison.new_findings);
    }
    return text + page.text();
}

} // namespace icd
