#include "os/impersonation.h"

#include "base/errors.h"

namespace icd::os {

std::string run_as_user(const std::string& /*name*/, const Work& /*work*/) {
    throw UsageError("--user is for Linux. On Windows, start icd-doctor with runas.");
}

std::string run_as_process(uint64_t /*id*/, const Work& /*work*/) {
    throw UsageError("--pid is for Linux. On Windows, use trace.");
}

Strings files_of_impersonated() {
    return {};
}

std::optional<Account> lowered_account_of_impersonated() {
    return std::nullopt;
}

} // namespace icd::os
