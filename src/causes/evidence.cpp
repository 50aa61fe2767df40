#include "causes/evidence.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "causes/evidence_advice.h"
#include "causes/evidence_phrases.h"
#include "causes/suspects.h"
#include "knowledge/limits.h"
#include "knowledge/vendors.h"
#include "query/files.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

constexpr size_t most_lines = 3;
constexpr size_t longest_line = 300;

Strings lines_of(const std::string& output) {
    Strings lines;
    for (const std::string& line : words(output, "\r\n"))
        if (!trim(line).empty())
            add_once(lines, trim(line).substr(0, longest_line));
    return lines;
}

Strings complaints_among(Strings lines) {
    static const Strings marks = words(
        "fatal error fail invalid unknown unrecognized cannot could missing support hang fault mismatch xid timeout");
    erase_where(lines, [](const std::string& line) {
        return !any_of(marks, [&](const std::string& mark) { return contains(lower(line), mark); });
    });
    return lines;
}

/// The last lines that complain, or else the last.
Strings telling_lines(const std::string& output, size_t count) {
    const Strings all = lines_of(output);
    const Strings lines = complaints_among(all).empty() ? all : complaints_among(all);
    return {lines.end() - static_cast<ptrdiff_t>(std::min(count, lines.size())), lines.end()};
}

void add_lines(Finding& finding, const std::string& heading, const Strings& lines) {
    if (!lines.empty())
        finding.details.emplace_back(heading);
    append(finding.details, mapped(lines, evidence));
}

/// A file that an installed package should hold is no optional one.
bool is_firm(const Facts& facts, const Suspect& suspect) {
    const auto owner = facts.owners.find(suspect.file());
    return suspect.weight == Suspect::Strong ||
           (!suspect.is_weak() && owner != facts.owners.end() && !owner->second.version.empty());
}

/// A firm one stands alone, unless the driver went on and failed at something else.
std::vector<Suspect> suspects_to_show(const Recording& recording, bool firm) {
    std::vector<Suspect> suspects = leading_suspects(recording);
    if (!firm)
        return suspects;
    const std::vector<Suspect> later = suspects_after(suspects.front(), recording);
    suspects.resize(suspects.size() > 1 && suspects[1].is_weak() ? 2 : 1);
    if (!later.empty() && suspects.size() == 1)
        suspects.push_back(later.back());
    return suspects;
}

} // namespace

Strings everything_in(const Recording& recording) {
    Strings lines = mapped(suspects_in(recording), [](const Suspect& suspect) { return describe(suspect); });
    append(lines,
           mapped(recording.locations, [](const Location& location) { return "stopped " + describe(location); }));
    append(lines, mapped(lines_of(recording.output), [](const std::string& line) { return "printed: " + line; }));
    append(lines, mapped(recording.kernel_log, [](const std::string& line) { return "kernel: " + line; }));
    return lines;
}

bool has_firm_lead(const Facts& facts, const Recording& recording) {
    const std::vector<Suspect> leading = leading_suspects(recording);
    return !leading.empty() && is_firm(facts, leading.front()) &&
           !(leading.front().call && resource_of(*leading.front().call));
}

Strings missing_parts(const Driver& driver, const Probe& probe) {
    Strings parts = driver.needs.missing_companions;
    if (!probe.recording || !probe.recording->traced)
        return parts;
    const Recording& recording = *probe.recording;
    erase_where(parts, [&](const std::string& part) {
        const auto is_that = [&](const std::string& path) {
            return library_stem(file_name(path)) == library_stem(file_name(part));
        };
        return !any_of(recording.loads, [&](const FailedLoad& load) { return is_that(load.name); }) &&
               !any_of(recording.calls,
                       [&](const FailedSystemCall& call) { return !call.recovered && is_that(call.path); });
    });
    return parts;
}

Lead add_evidence(const Facts& facts, const Probe& probe, Finding& finding) {
    if (!probe.recording) {
        append(finding.details, own_words(probe.output));
        return Lead::None;
    }
    const Recording& recording = *probe.recording;
    const std::vector<Suspect> leading = leading_suspects(recording);
    const std::string& output = recording.output.empty() ? probe.output : recording.output;
    const bool has_lead = !leading.empty() && !leading.front().is_weak();
    const bool firm = has_lead && is_firm(facts, leading.front());
    const Strings complaints = firm ? Strings() : complaints_among(recording.kernel_log);
    const Strings logged = complaints.empty() ? Strings() : Strings{complaints.back()};
    const Strings said = telling_lines(output, has_lead || !logged.empty() ? 1 : 2);
    std::vector<Suspect> suspects = suspects_to_show(recording, firm);
    const bool is_only_noise =
        !any_of(suspects, [](const Suspect& s) { return !s.is_weak() || s.is_absent_system_file(); });
    const bool has_better = !said.empty() || !recording.locations.empty();
    suspects.resize(
        std::min(suspects.size(), is_only_noise && has_better ? 0 : most_lines - said.size() - logged.size()));

    if (!recording.locations.empty() && !(recording.locations.back().library + recording.locations.back().call).empty())
        finding.details.emplace_back(probe.ending == Probe::TimedOut
                                         ? format("It waits {}.", describe(recording.locations.back()))
                                         : format("It crashed {}.", describe(recording.locations.front())));
    add_lines(finding, "It printed:", said);
    add_lines(finding, suspects.size() == 1 ? "The last thing that failed was:" : "The last things that failed were:",
              mapped(suspects, [](const Suspect& suspect) { return describe(suspect); }));
    for (const Suspect& suspect : suspects)
        if (const std::string& part = search_for(facts, suspect.file()).first_missing;
            !part.empty() && part != suspect.file())
            finding.details.emplace_back(
                format("The path of {} ends at {}, which does not exist.", file_name(suspect.file()), part));
    add_lines(finding, "The kernel's log says:", logged);
    if (!recording.traced && !facts.host.windows)
        finding.details.emplace_back(
            "Its system calls could not be watched: ptrace is forbidden here, or Linux is older than 5.3.");
    finding.further_evidence = everything_in(recording);

    if (probe.ending == Probe::TimedOut && !recording.locations.empty())
        if (const std::vector<Advice> for_wait = remedy_for(recording.locations.back()); !for_wait.empty()) {
            finding.remedy = for_wait;
            return Lead::Firm;
        }
    std::vector<Advice> remedy = has_lead ? remedy_for(facts, recording, leading.front()) : std::vector<Advice>();
    if (remedy.empty())
        return Lead::None;
    const std::vector<Advice> otherwise = !firm                 ? finding.remedy
                                          : suspects.size() > 1 ? remedy_for(facts, recording, suspects[1])
                                                                : std::vector<Advice>();
    if (!otherwise.empty())
        remedy.push_back({"If that is not the cause:"});
    append(remedy, otherwise);
    finding.remedy = remedy;
    return firm ? Lead::Firm : Lead::Possible;
}

} // namespace icd
