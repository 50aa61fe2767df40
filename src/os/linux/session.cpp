// Linux has none of these notions.

#include "os/session.h"

namespace icd::os {

std::string parent_program() {
    return {};
}

std::string session_kind() {
    return {};
}

bool run_elevated(const std::string& /*argument*/) {
    return false;
}

} // namespace icd::os
