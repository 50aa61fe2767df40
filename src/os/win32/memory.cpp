#include "os/memory.h"

namespace icd::os {

std::shared_ptr<void> allocate_huge_pages(uint64_t /*bytes*/) {
    return nullptr; // They take SeLockMemoryPrivilege, which nobody has by default.
}

} // namespace icd::os
