#include "knowledge/limits.h"

namespace icd {

// clang-format off
ResourceNames names_of(Resource resource) {
    constexpr uint64_t mib = 1 << 20;
    switch (resource) {
    case Resource::AddressSpace: return {"address space", "ulimit -v", "LimitAS", "as", true, 1024 * mib, UINT64_MAX};
    case Resource::Processes: return {"processes and threads", "ulimit -u", "LimitNPROC", "nproc", false, 16, 16384};
    case Resource::LockedMemory: return {"locked memory", "ulimit -l", "LimitMEMLOCK", "memlock", true, 0, UINT64_MAX};
    case Resource::OpenFiles: return {"open files", "ulimit -n", "LimitNOFILE", "nofile", false, 16, 16384};
    case Resource::Data: return {"data", "ulimit -d", "LimitDATA", "data", true, 256 * mib, UINT64_MAX};
    case Resource::Stack: return {"stack", "ulimit -s", "LimitSTACK", "stack", true, mib, 8 * mib};
    case Resource::FileSize: return {"file size", "ulimit -f", "LimitFSIZE", "fsize", true, mib, UINT64_MAX};
    }
    return {};
}
// clang-format on

} // namespace icd
