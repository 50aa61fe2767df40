#include "base/errors.h"
#include "base/ranges.h"
#include "cli/commands.h"
#include "report/findings_text.h"
#include "report/json.h"

namespace icd {

int run_explain(const Invocation& invocation) {
    std::vector<CatalogueRow> rows = catalogue();
    Page page(invocation.style());
    if (invocation.operands.empty()) {
        show_catalogue(page);
    } else {
        // People paste the whole of "error[icd-malformed]:".
        const std::string& given = invocation.operands.front();
        const std::string code = lower(trim(given.substr(given.find('[') + 1), "]:"));
        erase_where(rows, [&](const CatalogueRow& row) { return row.name != code; });
        if (rows.empty())
            throw UsageError(format("there is no finding called '{}'. `icd-doctor explain` lists them all.", given));
        show_explanation(page, rows.front());
    }
    print(invocation.has("--json") ? explain_json(rows) : page.text());
    return status_well;
}

} // namespace icd
