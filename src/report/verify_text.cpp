#include "report/verify_text.h"

#include "base/ranges.h"
#include "query/gpus.h"
#include "wording/probe_phrases.h"

#include <algorithm>
#include <cmath>

namespace icd {
namespace {

constexpr size_t bar_width = 28;

std::string spelled_rate(double rate) {
    return format("{:.{}f}", rate, rate >= 1000 ? 0 : rate >= 10 ? 1 : rate >= 0.1 ? 2 : 4);
}

std::string bar(const Style& style, double share) {
    const auto halves = static_cast<size_t>(std::clamp(share, 0.0, 1.0) * bar_width * 2);
    std::string text;
    for (size_t i = 0; i < halves / 2; ++i)
        text += style.unicode ? "━" : "#";
    return padded(text + (style.unicode && halves % 2 == 1 ? "╸" : ""), bar_width + 2);
}

void show_rates(Page& page, const Measurement& measurement, bool transfers) {
    double fastest = 0;
    for (const Rate& rate : measurement.rates)
        fastest = is_transfer(rate) == transfers ? std::max(fastest, rate.median) : fastest;
    for (const Rate& rate : measurement.rates) {
        if (is_transfer(rate) != transfers)
            continue;
        const std::string name =
            replace_all(std::string(name_of(rate.operation)), "_", " ") + (rate.pinned ? ", pinned" : "");
        const std::string spread = format("{} to {}", spelled_rate(rate.lowest), spelled_rate(rate.highest));
        page.line({"    ",
                   padded(name, transfers ? 20 : 6),
                   {format("{:>7} GB/s  ", spelled_rate(rate.median)), Ink::Bold},
                   {page.style().terminal && !transfers ? bar(page.style(), rate.median / fastest) : "", Ink::Good},
                   {padded(spread + " ", 18) + (transfers ? "" : byte_size(rate.bytes_counted)), Ink::Dim}});
    }
}

void show_method(Page& page, const Measurement& measurement) {
    Strings timers;
    for (const Rate& rate : measurement.rates)
        if (!is_transfer(rate))
            add_once(timers, rate.timer == Rate::Events ? "device events" : "the host's clock");
    if (!measurement.lacks_compiler)
        page.paragraph(
            {"    "},
            {format("Median, range and bytes counted of {} over {} buffers, timed by {}. Every word was checked.",
                    counted(measurement.repeats, "pass", "passes"), byte_size(measurement.buffer_bytes),
                    listed(timers)),
             Ink::Dim});
    for (const std::string& remark : remarks_on(measurement))
        page.paragraph({{"    note: ", Ink::Dim}}, {remark, Ink::Dim});
}

} // namespace

bool has_passed(const DeviceTest& test, double min_bandwidth) {
    return test.probe.kernels_passed() && (min_bandwidth == 0 || !test.probe.measurement.lacks_compiler) &&
           !any_of(test.probe.measurement.rates,
                   [&](const Rate& rate) { return !is_transfer(rate) && rate.median < min_bandwidth; });
}

void show_measurements(Page& page, const Facts& facts, const Verification& verification, double min_bandwidth) {
    for (const DeviceTest& test : verification.tests) {
        page.blank_line();
        page.spread({page.mark(has_passed(test, min_bandwidth) ? Mark::Good : Mark::Error),
                     {test.device.name(), Ink::Bold},
                     "  ",
                     {test.device.pci_address, Ink::Dim}},
                    {test.platform.name, Ink::Dim});
        const Measurement& measurement = test.probe.measurement;
        if (!test.probe.kernels_passed())
            continue;
        show_rates(page, measurement, false);
        if (const auto share = test.share_of_limit(); share && test.memory)
            page.line({format("    Reading reaches {:.0f}% of the memory's limit, {:.0f} GB/s.", 100 * *share,
                              test.memory->peak_gbps)});
        show_method(page, measurement);
        if (!any_of(measurement.rates, is_transfer))
            continue;
        page.blank_line();
        show_rates(page, measurement, true);
        if (const Gpu* gpu = gpu_of(facts, test.device); gpu && !gpu->link.empty())
            page.line({"    ", {"PCIe link, before the test: " + gpu->link, Ink::Dim}});
    }
}

void show_proof(Page& page, const Verification& proof) {
    for (const DeviceTest& test : proof.tests)
        page.paragraph({page.mark(test.probe.kernels_passed() ? Mark::Good : Mark::Error)},
                       format("{} {} the checked {}.", test.device.name(),
                              test.probe.kernels_passed() ? "passed" : "failed",
                              test.probe.measurement.lacks_compiler ? "copies" : "kernels"));
}

} // namespace icd
