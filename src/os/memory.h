#pragma once

#include <cstdint>
#include <memory>

namespace icd::os {

/// Memory that the kernel is asked to back with huge pages. Null where that takes privileges, or there is no room.
std::shared_ptr<void> allocate_huge_pages(uint64_t bytes);

} // namespace icd::os
