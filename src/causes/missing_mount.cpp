// A chroot or sandbox without /proc or /sys, where drivers learn about the process and the hardware.
#include "advice/commands.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/evidence_phrases.h"
#include "causes/findings.h"
#include "causes/loss.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

std::optional<Finding> explain_missing_mount(const Facts& facts, const Loss& loss) {
    const Recording* recording = loss.recording();
    Strings folders = facts.hardware.unmounted;
    const auto first_call_in = [&](const std::string& folder) {
        return first_where(recording->calls,
                           [&](const FailedSystemCall& call) { return is_within(call.path, folder); });
    };
    // The tracer itself reads a call's path through /proc.
    const bool was_watched = recording && recording->traced && !has(folders, "/proc");
    erase_where(folders, [&](const std::string& folder) { return was_watched && !first_call_in(folder); });
    if (folders.empty() || !is_felt(facts, loss))
        return std::nullopt;
    Finding finding = finding_for(
        facts, loss, Code::MountMissing,
        format("{}, and {} {} not mounted", describe(loss), listed(folders), folders.size() == 1 ? "is" : "are"));
    finding.details = what_was_seen(loss);
    append(finding.details, own_words(loss.failure().output));
    for (const std::string& folder : folders) {
        if (was_watched)
            append(finding.details, {"It looked there, in vain:", evidence(describe(*first_call_in(folder)))});
        const std::string type = folder == "/proc" ? "proc" : "sysfs";
        finding.remedy.push_back(
            {"in a sandbox or container, have that mount it",
             root_command(facts, {"mount", "-t", type, type, folder == "/proc" ? "/proc" : "/sys"})});
    }
    return finding;
}

} // namespace

Cause missing_mount_cause() {
    return {.explains = probed_symptoms, .explain = explain_missing_mount, .reads_a_recording = true};
}

} // namespace icd
