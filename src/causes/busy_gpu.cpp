// A GPU that other processes hold. That is no fault of the machine, so scan only notes that it went untested.
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/findings.h"
#include "causes/loss.h"

namespace icd {
namespace {

constexpr size_t most_holders_named = 3;

std::string name_of(const MemoryHolder& holder) {
    return format("process {}{}", holder.process, holder.name.empty() ? "" : format(" ({})", holder.name));
}

std::optional<Finding> explain_busy_gpu(const Facts& facts, const Loss& loss) {
    if (!loss.test->is_busy())
        return std::nullopt;
    const GpuMemory memory = loss.recording()->memory.value_or(GpuMemory());
    std::vector<MemoryHolder> holders = memory.holders;
    holders.resize(std::min(holders.size(), most_holders_named));
    const std::string holding =
        memory.is_full() ? format("all but {} of its {}", byte_size(memory.total - std::min(memory.used, memory.total)),
                                  byte_size(memory.total))
                         : "it in exclusive mode";
    Finding finding = proven_finding(facts, loss, memory.is_full() ? Code::GpuMemoryFull : Code::DeviceBusy,
                                     "other processes hold " + holding);
    if (loss.test->task.tiny) {
        const Strings names = mapped(holders, [](const MemoryHolder& holder) { return name_of(holder); });
        finding.code = Code::DeviceBusy;
        finding.severity = Severity::Note;
        finding.summary =
            format("{} is busy, and was not tested: {} hold{} {}", loss.test->device.name(),
                   names.empty() ? "other processes" : listed(names), names.size() == 1 ? "s" : "", holding);
    }
    for (const MemoryHolder& holder : holders)
        finding.details.push_back(
            evidence(name_of(holder) + (holder.bytes == 0 ? "" : " holds " + byte_size(holder.bytes))));
    if (holders.empty())
        finding.details.emplace_back(
            "They are not visible from here: they may be another user's, or outside this container.");
    finding.remedy = {{"Wait for them or end them, or use another GPU."}};
    return finding;
}

} // namespace

Cause busy_gpu_cause() {
    return {{Symptom::CannotCompute}, explain_busy_gpu};
}

} // namespace icd
