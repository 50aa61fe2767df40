#include "diagnose/evidence.h"

#include "advice/commands.h"
#include "base/ranges.h"
#include "causes/evidence_advice.h"
#include "causes/evidence_phrases.h"
#include "causes/suspects.h"
#include "knowledge/limits.h"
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

Strings everything_in(const Recording& recording) {
    Strings lines = mapped(suspects_in(recording), [](const Suspect& suspect) { return describe(suspect); });
    append(lines,
           mapped(recording.locations, [](const Location& location) { return "stopped " + describe(location); }));
    append(lines, mapped(lines_of(recording.output), [](const std::string& line) { return "printed: " + line; }));
    append(lines, mapped(recording.kernel_log, [](const std::string& line) { return "kernel: " + line; }));
    return lines;
}

std::string shown_limit(const Process& process, Resource resource) {
    const uint64_t limit = limit_on(resource, process.limits).value_or(0);
    return names_of(resource).counts_bytes ? byte_size(limit) : std::to_string(limit);
}

std::optional<Finding> judge_limit(const Facts& facts, const std::string& failure, const Recording& recording) {
    const std::optional<Resource> resource = limit_to_blame(facts.process, recording);
    if (!resource)
        return std::nullopt;
    const FailedSystemCall* call = call_against_a_limit(facts.process, recording);
    const uint64_t limit = limit_on(*resource, facts.process.limits).value_or(0);
    const uint64_t needed = call ? bytes_needed(*call) : 0;
    const ResourceNames names = names_of(*resource);
    return Finding{Code::LimitTooLow,
                   Severity::Error,
                   {},
                   format("{}, because {} limits its {} to {}", failure, names.ulimit, names.title,
                          shown_limit(facts.process, *resource)),
                   {evidence(call ? describe(*call) : ""),
                    recording.cured_by_raising ? "Probed again with that limit raised, it works."
                    : needed > limit           ? format("It needs at least {}.", byte_size(needed))
                                               : ""},
                   limit_advice(facts, *resource)};
}

std::optional<Finding> judge_node(const Facts& facts, const std::string& failure, const Recording& recording) {
    const NodeNumber* node = first_where(recording.nodes, [](const NodeNumber& n) { return n.is_wrong(); });
    const FailedSystemCall* call =
        first_where(recording.calls, [&](const FailedSystemCall& c) { return node && c.path == node->path; });
    if (!call)
        return std::nullopt;
    const unsigned right = node->right_major.value_or(0);
    Finding finding{
        Code::DeviceNodeMissing,
        Severity::Error,
        {},
        format("{}, because {} is another device", failure, node->path),
        {evidence(describe(*call)),
         format("Its major number is {}{}, and /proc/devices says that it should be {}.", node->major_number,
                node->belongs_to.empty() ? "" : format(" ({})", node->belongs_to), right)}};
    if (facts.hardware.sandbox.empty())
        finding.remedy = {
            {"makes it afresh; a GPU's own node needs its number in place of the 0",
             and_then(root_command(facts, {"rm"}, {node->path}),
                      root_command(facts, {"mknod", "-m", "666"}, {node->path, "c", std::to_string(right), "0"}))}};
    else
        finding.remedy = {{format("The number can change whenever the host loads the module. Have {} make the "
                                  "container afresh; with CDI, generate its specification again first.",
                                  facts.hardware.sandbox)}};
    return finding;
}

std::optional<Finding> judge_memory(const Facts& /*facts*/, const std::string& failure, const Recording& recording) {
    if (!recording.memory || !recording.memory->is_full())
        return std::nullopt;
    const GpuMemory& memory = *recording.memory;
    Finding finding{Code::GpuMemoryFull,
                    Severity::Error,
                    {},
                    format("{}, because other processes hold all but {} of its {}", failure,
                           byte_size(memory.total - std::min(memory.used, memory.total)), byte_size(memory.total))};
    for (size_t i = 0; i < std::min(memory.holders.size(), most_lines); ++i) {
        const MemoryHolder& holder = memory.holders[i];
        finding.details.push_back(
            evidence(format("process {}{}{}", holder.process, holder.name.empty() ? "" : format(" ({})", holder.name),
                            holder.bytes == 0 ? "" : " holds " + byte_size(holder.bytes))));
    }
    if (memory.holders.empty())
        finding.details.emplace_back(
            "They are not visible from here: they may be another user's, or outside this container.");
    finding.remedy = {{"Wait for them or end them, or use another GPU."}};
    return finding;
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
    suspects.resize(
        std::min(suspects.size(), is_only_noise && !said.empty() ? 0 : most_lines - said.size() - logged.size()));

    if (!recording.locations.empty() && !(recording.locations.back().library + recording.locations.back().call).empty())
        finding.details.emplace_back(probe.ending == Probe::TimedOut
                                         ? format("It waits {}.", describe(recording.locations.back()))
                                         : format("It crashed {}.", describe(recording.locations.front())));
    add_lines(finding, "It printed:", said);
    add_lines(finding, suspects.size() == 1 ? "The last thing that failed was:" : "The last things that failed were:",
              mapped(suspects, [](const Suspect& suspect) { return describe(suspect); }));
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
    std::vector<Advice> remedy = has_lead ? remedy_for(facts, leading.front()) : std::vector<Advice>();
    if (remedy.empty())
        return Lead::None;
    const std::vector<Advice> otherwise = !firm                 ? finding.remedy
                                          : suspects.size() > 1 ? remedy_for(facts, suspects[1])
                                                                : std::vector<Advice>();
    if (!otherwise.empty())
        remedy.push_back({"If that is not the cause:"});
    append(remedy, otherwise);
    finding.remedy = remedy;
    return firm ? Lead::Firm : Lead::Possible;
}

std::optional<Finding> proven_cause(const Facts& facts, const Subject& subject, const std::string& failure,
                                    const Probe& probe) {
    for (const auto judge : {judge_limit, judge_node, judge_memory})
        if (std::optional<Finding> finding = probe.recording ? judge(facts, failure, *probe.recording) : std::nullopt) {
            finding->subject = subject;
            finding->further_evidence = everything_in(*probe.recording);
            erase_where(finding->details, [](const Detail& detail) { return detail.text.empty(); });
            return finding;
        }
    return std::nullopt;
}

} // namespace icd
