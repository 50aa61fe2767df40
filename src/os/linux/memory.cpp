#include "os/memory.h"

#include <cstdlib>
#include <sys/mman.h>

namespace icd::os {

std::shared_ptr<void> allocate_huge_pages(uint64_t bytes) {
    constexpr size_t huge_page = 2 << 20;
    void* memory = nullptr;
    if (bytes < huge_page || posix_memalign(&memory, huge_page, bytes) != 0)
        return nullptr;
    madvise(memory, bytes, MADV_HUGEPAGE); // Where it is refused, ordinary pages serve.
    return {memory, std::free};
}

} // namespace icd::os
