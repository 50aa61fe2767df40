// A child on Windows always has its parent's rights and the job's variables from the start, so none of this is needed.
#include "os/child_rights.h"

#include "base/errors.h"

namespace icd::os {

bool can_guard_children() {
    return false;
}

bool can_become(const Account& /*account*/) {
    return false;
}

bool has_ordinary_users() {
    return true;
}

void give_up_root(const Account& /*account*/) {
    throw Failure("a probe can change its user only on Linux");
}

void give_file_to(unsigned /*user*/, const std::string& /*path*/) {}

void adopt_variables(const Environment& /*variables*/, const Strings& /*restart_arguments*/) {}

void resume_child() {}

} // namespace icd::os
