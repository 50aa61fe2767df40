#include "os/impersonation.h"

#include "base/errors.h"

namespace icd::os {

std::string run_as_user(const std::string& /*name*/, const Environment& /*more*/, const Work& /*work*/) {
    throw UsageError("--user is for Linux. On Windows, start icd-doctor with runas.");
}

std::string run_as_process(uint64_t /*id*/, const std::function<void()>& /*first*/, const Work& /*work*/) {
    throw UsageError("--pid is for Linux. On Windows, use trace.");
}

std::string run_in_unit(const Strings& /*systemd_run*/) {
    throw UsageError("--unit is for Linux.");
}

void answer_from_unit(const Work& /*work*/) {
    throw UsageError("--unit is for Linux.");
}

std::vector<unsigned> extra_groups_of_impersonated() {
    return {};
}

Strings files_of_impersonated() {
    return {};
}

std::optional<Account> lowered_account_of_impersonated() {
    return std::nullopt;
}

} // namespace icd::os
