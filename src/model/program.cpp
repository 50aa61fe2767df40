#include "model/program.h"

#include "base/ranges.h"

namespace icd {

bool ProgramRun::died_of_a_fault() const {
    const auto is_a_fault = [](const std::string& name) {
        return has(words("SIGSEGV SIGABRT SIGBUS SIGILL SIGFPE SIGSYS SIGTRAP"), name) || contains(name, " 0x");
    };
    if (own_status || !own_signal.empty())
        return is_a_fault(own_signal);

    // A shell passes its child's signal on as 128 and Linux's number for it.
    return is_a_fault(signal) || has(std::vector{128 + 11, 128 + 6, 128 + 7, 128 + 4, 128 + 8}, status);
}

bool ProgramRun::failed() const {
    return died_of_a_fault() || (!was_stopped && !is_still_running && own_status.value_or(status.value_or(1)) != 0);
}

} // namespace icd
