#include "knowledge/generations.h"

#include "base/ranges.h"

namespace icd {

const Support* Generation::support_by(std::string_view vendor) const {
    return first_where(drivers, [&](const Support& support) { return support.vendor == vendor; });
}

const Generation* generation_of(const Gpu& gpu) {
    const auto holds = [](const std::vector<IdRange>& ranges, unsigned id) {
        return id != 0 && any_of(ranges, [&](const IdRange& range) { return id >= range.first && id <= range.last; });
    };
    return first_where(generations(), [&](const Generation& generation) {
        // What the kernel says of the chip is surer than a run of ids.
        const bool fits = gpu.gfx_target != 0 ? holds(generation.gfx_targets, gpu.gfx_target)
                                              : holds(generation.devices, gpu.pci_device);
        return generation.maker == gpu.maker &&
               (fits || any_of(generation.board_names,
                               [&](const std::string& pattern) { return matches(gpu.compatible, pattern); }));
    });
}

std::string_view first_listing_of(const Gpu& gpu) {
    const LateModels* found = first_where(late_models(), [&](const LateModels& models) {
        return models.maker == gpu.maker && has(models.devices, gpu.pci_device);
    });
    return found ? found->first_listed : "";
}

std::string gfx_name(unsigned target) {
    return format("gfx{}{:x}{:x}", target / 10000, target / 100 % 100, target % 100);
}

std::optional<uint64_t> gfx_major_in(const std::string& version) {
    const Strings parts = split(version, '.');
    const bool is_valid =
        parts.size() == 3 && !any_of(parts, [](const std::string& part) { return !parse_number(part); });
    return is_valid ? parse_number(parts.front()) : std::nullopt;
}

} // namespace icd
