#include "base/errors.h"
#include "base/ranges.h"
#include "cli/commands.h"
#include "os/system.h"
#include "report/findings_text.h"
#include "report/json.h"

namespace icd {

int run_explain(const Invocation& invocation) {
    std::vector<CatalogueRow> rows = catalogue();
    for (CatalogueRow& row : rows)
        if (os::family() != os::Family::Linux && !row.remedy_on_windows.empty())
            row.remedy = row.remedy_on_windows;
    Page page(invocation.style());
    if (invocation.operands.empty()) {
        show_catalogue(page);
    } else {
        // People paste the whole of "error[icd-malformed]:".
        const std::string& given = invocation.operands.front();
        const std::string code = lower(trim(given.substr(given.find('[') + 1), "]:"));
        erase_where(rows, [&](const CatalogueRow& row) { return row.name != code; });
        // And "CL_INVALID_VALUE (-30)".
        for (const std::string& word : rows.empty() ? words(replace_all(given, "\u2212", "-"), " ():,.") : Strings())
            if (const OpenClError* error = find_opencl_error(word)) {
                show_explanation(page, *error);
                print(invocation.has("--json") ? explain_json(*error) : page.text());
                return status_well;
            }
        if (rows.empty())
            throw UsageError(format(
                "it knows no finding or OpenCL error called '{}'. `icd-doctor explain` lists the findings.", given));
        show_explanation(page, rows.front());
    }
    print(invocation.has("--json") ? explain_json(rows) : page.text());
    return status_well;
}

} // namespace icd
