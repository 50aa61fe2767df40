#include "cli/own_window.h"

#include "base/errors.h"
#include "base/ranges.h"
#include "cli/commands.h"
#include "cli/snapshots.h"
#include "os/session.h"
#include "os/system.h"
#include "os/terminal.h"
#include "repair/plan.h"

namespace icd {
namespace {

enum class Repairs { None, OursToMake, ForAnAdministrator };

Repairs repairs_needed() try {
    const Examination examination = obtain_examination(parse_command_line({"scan", "--quick"}));
    const Plan plan = make_plan(examination.facts, examination.diagnosis.repairs);
    const bool is_barred = any_of(
        plan, [&](const Change& change) { return !examination.facts.sources[change.repair.source].state.writable; });
    return plan.empty()                   ? Repairs::None
           : is_barred && !os::elevated() ? Repairs::ForAnAdministrator
                                          : Repairs::OursToMake;
} catch (const Failure&) { // The scan has just said why.
    return Repairs::None;
}

int scan_and_offer_repairs(const std::function<int(const Strings&)>& run) {
    const int status = run({"scan"});
    const Repairs repairs = repairs_needed();
    if (repairs == Repairs::None ||
        !user_agrees(repairs == Repairs::OursToMake
                         ? "\nMake the repairs above?"
                         : "\nMake the repairs above? Windows will ask for an administrator's rights."))
        return status;
    if (repairs == Repairs::OursToMake)
        return run({"fix", "--write"});
    if (os::run_elevated(repair_in_window_flag))
        return run({"scan"});
    tell_user("Those rights were not given, so nothing was changed.");
    return status;
}

} // namespace

bool is_in_own_window(const Strings& arguments) {
    return arguments == Strings{repair_in_window_flag} || (arguments.empty() && os::has_own_window());
}

int run_in_own_window(const Strings& arguments, const std::function<int(const Strings&)>& run) {
    const int status = arguments.empty() ? scan_and_offer_repairs(run) : run({"fix", "--write"});
    ask_user("\nPress Enter to close this window.");
    return status;
}

} // namespace icd
