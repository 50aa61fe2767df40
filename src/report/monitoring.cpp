#include "report/monitoring.h"

#include "base/escape.h"
#include "base/ranges.h"
#include "knowledge/catalogue.h"
#include "query/devices.h"
#include "query/drivers.h"
#include "wording/probe_phrases.h"

#include <ctime>

namespace icd {
namespace {

using Labels = std::vector<std::pair<std::string_view, std::string>>;

/// A family's samples must stand together, below its description.
class Gauges {
public:
    void add(const std::string& name, std::string_view help, const Labels& labels, double value) {
        std::string& text = families_[name];
        if (text.empty())
            text = format("# HELP icd_doctor_{0} {1}\n# TYPE icd_doctor_{0} gauge\n", name, help);
        const std::string list = join(
            mapped(labels,
                   [](const auto& label) {
                       return format("{}=\"{}\"", label.first,
                                     replace_all(replace_all(printable(label.second), "\\", "\\\\"), "\"", "\\\""));
                   }),
            ",");
        text += format("icd_doctor_{}{} {}\n", name, list.empty() ? "" : "{" + list + "}", value);
    }

    std::string text() const {
        return join(mapped(families_, [](const auto& family) { return family.second; }), "");
    }

private:
    std::map<std::string, std::string> families_;
};

Labels labels_of(const Driver* driver, const Device& device, size_t index) {
    return {{"driver", driver ? driver->id : ""},
            {"device", device.name()},
            {"index", std::to_string(index)},
            {"pci_address", device.pci_address}};
}

constexpr std::string_view usable_help = "Whether the device computed the right result.";

void add_measurements(Gauges& gauges, const Facts& facts, const DeviceTest& test, size_t index) {
    const Labels device = labels_of(test.driver ? &facts.drivers[*test.driver] : nullptr, test.device, index);
    gauges.add("device_usable", usable_help, device, test.has_passed() ? 1 : 0);
    if (test.memory && test.memory->peak_gbps > 0)
        gauges.add("memory_limit_bytes_per_second", "What the memory's clock and width allow.", device,
                   test.memory->peak_gbps * 1e9);
    for (const Rate& rate : test.has_passed() ? test.probe.measurement.rates : std::vector<Rate>()) {
        Labels labels = device;
        labels.emplace_back("operation", format("{}{}", name_of(rate.operation), rate.pinned ? "_pinned" : ""));
        gauges.add("bandwidth_bytes_per_second", "The median rate of checked passes.", labels, rate.median * 1e9);
    }
}

std::string for_a_monitor(const std::string& line) {
    return replace_all(printable(line), "|", "/") + "\n"; // Nagios reads performance data after a bar.
}

std::string in_xml(const std::string& text) {
    std::string escaped = printable(text);
    for (const auto& [letter, entity] : {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}})
        escaped = replace_all(escaped, letter, entity);
    return escaped;
}

} // namespace

std::string brief_line(const std::string& verdict, const Findings& findings, bool is_well) {
    const Finding* worst = nullptr;
    for (const Finding& finding : findings)
        if (is_worse(finding.severity, worst ? worst->severity : Severity::Note))
            worst = &finding;
    const std::string state = !is_well ? "CRITICAL" : worst ? "WARNING" : "OK";
    const std::string line =
        worst ? format("{} {}: {} ({})", state, name_of(worst->code), trim(verdict, "."), worst->summary)
              : format("{}: {}", state, trim(verdict, "."));
    return for_a_monitor(line);
}

std::string brief_failure(const std::string& message) {
    return for_a_monitor("UNKNOWN: " + message.substr(0, message.find('\n')));
}

bool holds_only_our_metrics(std::string_view text) {
    return !any_of(words(text, "\n"), [](const std::string& line) {
        return !starts_with(line, "icd_doctor_") && !starts_with(line, "# HELP icd_doctor_") &&
               !starts_with(line, "# TYPE icd_doctor_");
    });
}

std::string as_metrics(const Facts& facts, const std::vector<DeviceTest>* measured, const Findings& findings,
                       bool is_well) {
    Gauges gauges;
    gauges.add("ok", "Whether the run exited with status 0.", {}, is_well ? 1 : 0);
    gauges.add("last_run_timestamp_seconds", "When the run ended.", {}, static_cast<double>(std::time(nullptr)));
    std::map<std::pair<Code, Severity>, int> counts;
    for (const Finding& finding : findings)
        ++counts[{finding.code, finding.severity}];
    for (const auto& [kind, count] : counts)
        gauges.add("findings", "Findings of each code.",
                   {{"code", std::string(name_of(kind.first))}, {"severity", std::string(name_of(kind.second))}},
                   count);
    size_t index = 0;
    for (const DeviceTest& test : measured ? *measured : std::vector<DeviceTest>())
        add_measurements(gauges, facts, test, index++);
    for (const DeviceOnOffer& offered : measured ? std::vector<DeviceOnOffer>() : devices_on_offer(facts)) {
        const Labels labels = labels_of(driver_behind(facts, *offered.platform), offered.device, index++);
        gauges.add("device_listed", "The default loader offers this device.", labels, 1);
        if (offered.state == DeviceState::Usable || offered.state == DeviceState::Failed)
            gauges.add("device_usable", usable_help, labels, offered.state == DeviceState::Usable ? 1 : 0);
    }
    return gauges.text();
}

std::string as_junit(const std::vector<IsolatedRun>& runs) {
    const auto count = [&](IsolatedRun::Outcome outcome) {
        return count_where(runs, [&](const IsolatedRun& run) { return run.outcome == outcome; });
    };
    std::string text =
        format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{} tests=\"{}\" failures=\"{}\" skipped=\"{}\">\n",
               junit_suite, runs.size(), count(IsolatedRun::Failed), count(IsolatedRun::Skipped));
    for (const IsolatedRun& run : runs) {
        text += format(R"(  <testcase classname="opencl" name="{}" time="{:.3f}">)", in_xml(run.driver), run.seconds);
        if (run.outcome != IsolatedRun::Passed)
            text += format("<{} message=\"{}\"/>", run.outcome == IsolatedRun::Failed ? "failure" : "skipped",
                           in_xml(run.reason));
        text += "</testcase>\n";
    }
    return text + "</testsuite>\n";
}

} // namespace icd
