#include "child/task.h"

#include "os/system.h"

namespace icd {

bool withholds_variables() {
    return os::family() == os::Family::Linux && os::elevated();
}

} // namespace icd
