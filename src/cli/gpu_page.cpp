// Makes docs/gpus.md from the table of generations.

#include "base/ranges.h"
#include "cli/manuals.h"
#include "knowledge/generations.h"
#include "knowledge/vendors.h"

namespace icd {
namespace {

std::string describe_support(const Support& support) {
    const Vendor& vendor = *find_vendor(support.vendor);
    return format("{}{}{}", vendor.title.empty() ? vendor.id : vendor.title,
                  support.first.empty() ? "" : format(" from {}", support.first),
                  !support.last_branch.empty()  ? format(" up to {}", support.last_branch)
                  : !support.dropped_in.empty() ? format(" before {}", support.dropped_in)
                                                : "");
}

} // namespace

std::string gpu_page() {
    std::string page =
        "# Which driver serves which GPU\n\n<!-- Made by `make docs` from src/knowledge/generation_table.cpp. -->\n\n"
        "This is for Linux. \"From\" is the first release that lists the GPU; official support may come later.\n"
        "A driver that works is never overruled by this table, since distributions patch what makers drop.\n"
        "Some of NVIDIA's models came later than their generation; an older release is then named as a lead.\n"
        "A GPU is known by its PCI id, KFD's gfx target or the device tree. AMD's PCI ids are from pci.ids, and\n"
        "count only where KFD does not list the GPU. Rusticl needs a recent Mesa, and often `RUSTICL_ENABLE`.\n\n"
        "| GPU | Kernel module | Its maker's driver | Rusticl | Source |\n|---|---|---|---|---|\n";
    Strings sources;
    std::string remarks;
    for (const Generation& row : generations()) {
        const std::string source = format("{} ({})", row.source.name, row.source.date);
        add_once(sources, source);
        page += format("| {} {} | {} | {} | {} | {} |\n", row.maker, row.name, listed(row.modules, "or"),
                       row.drivers.empty() ? "none" : join(mapped(row.drivers, describe_support), "; "),
                       !row.has_rusticl         ? "no"
                       : row.first_mesa.empty() ? "yes"
                                                : format("from {}", row.first_mesa),
                       std::find(sources.begin(), sources.end(), source) - sources.begin() + 1);
        remarks += row.remark.empty() ? "" : format("- **{}.** {}\n", row.name, row.remark);
    }
    page += format("\n{}\n## Sources\n\n", remarks);
    for (size_t i = 0; i < sources.size(); ++i)
        page += format("{}. {}\n", i + 1, sources[i]);
    return page;
}

} // namespace icd
