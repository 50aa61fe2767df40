// Rules for a GPU that passes `verify`, but far below what its hardware allows.

#include "base/ranges.h"
#include "diagnose/diagnose.h"

namespace icd {
namespace {

std::string describe(Throttle throttle) {
    switch (throttle) {
    case Throttle::Power:
        return "its power limit";
    case Throttle::Heat:
        return "heat";
    case Throttle::Hardware:
        return "its own protection against heat or a weak supply";
    case Throttle::ClockSetting:
        return "a clock setting";
    }
    return {};
}

bool has_narrow_link(const GpuMemory& memory) {
    return memory.lanes > 0 && memory.lanes * 4 <= memory.most_lanes;
}

Finding describe_slow(const DeviceTest& test, const GpuMemory& memory) {
    Finding finding{Code::DeviceSlow,
                    Severity::Warning,
                    {Subject::Device, test.device.name()},
                    format("{} reads at only {:.0f}% of its memory's {:.0f} GB/s", test.device.name(),
                           100 * test.share_of_limit().value_or(0), memory.peak_gbps)};
    if (!memory.throttles.empty()) {
        finding.details.emplace_back(
            format("Its driver says that it is throttled by {}.",
                   listed(mapped(memory.throttles, [](Throttle each) { return describe(each); }))));
        finding.remedy.push_back({"Check its cooling, its power cables, and its power and clock settings."});
    }
    if (!memory.holders.empty()) {
        finding.details.emplace_back(
            format("It is shared with {}.", listed(mapped(memory.holders, [](const MemoryHolder& holder) {
                       return trim(format("process {} {}", holder.process, holder.name));
                   }))));
        finding.remedy.push_back({"Measure it again when no other process is using it."});
    }
    if (finding.remedy.empty()) {
        finding.details = {"The system shows no reason for that."};
        finding.remedy = {
            {"Measure it again when it is idle. Another container or virtual machine may share it unseen."}};
    }
    return finding;
}

} // namespace

Findings judge_speeds(const Verification& verification) {
    Findings findings;
    for (const DeviceTest& test : verification.tests) {
        if (test.memory && test.is_far_below_limit())
            findings.push_back(describe_slow(test, *test.memory));
        if (test.memory && has_narrow_link(*test.memory) && (test.task.transfers || test.is_far_below_limit()))
            findings.push_back(
                {Code::DeviceSlow,
                 Severity::Warning,
                 {Subject::Device, test.device.name()},
                 format("{} has only {} of its {} PCIe lanes", test.device.name(), test.memory->lanes,
                        test.memory->most_lanes),
                 {"That slows copies to and from the host, and any buffer that spills into the host's memory."},
                 {{"Reseat the card, or move it to a full slot. A riser or an external enclosure may allow no "
                   "more."}}});
    }
    return findings;
}

} // namespace icd
