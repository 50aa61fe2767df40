#include "base/version.h"

namespace icd {

std::string_view version() {
    return
#include "version.inc"
        ;
}

} // namespace icd
