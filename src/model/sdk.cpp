#include "model/sdk.h"

#include "base/paths.h"
#include "base/ranges.h"

namespace icd {

std::string Sdk::bindings() const {
    const Headers* found = first_where(
        headers, [&](const Headers& h) { return !h.bindings.empty() && (h.is_standard || &h == headers.data()); });
    return found ? found->bindings : "";
}

unsigned Sdk::target_version() const {
    unsigned target = 300;
    for (const unsigned version : {headers.empty() ? 0 : headers.front().version, loader_version, device_version})
        target = version == 0 ? target : std::min(target, version);
    return target;
}

Strings Sdk::include_directories() const {
    Strings directories = headers.empty() ? Strings() : Strings{headers.front().directory};
    if (cuda)
        add_once(directories, cuda->include_directory);
    return directories;
}

Strings Sdk::flags() const {
    Strings all{format("-DCL_TARGET_OPENCL_VERSION={}", target_version())};
    // 200 is the bindings' own minimum. Those of February 2023 do not compile with 120 under a higher target.
    if (!bindings().empty())
        append(all, {format("-DCL_HPP_TARGET_OPENCL_VERSION={}", target_version()),
                     format("-DCL_HPP_MINIMUM_OPENCL_VERSION={}", std::min(target_version(), 200U))});
    if (!headers.empty() && !headers.front().is_standard)
        all.push_back("-I" + headers.front().directory);
    // With -I, the toolkit's own OpenCL headers would come before the system's.
    if (cuda && include_directories().size() > 1)
        all.push_back((cuda->has_own_opencl_headers ? "-idirafter" : "-I") + cuda->include_directory);
    if (link_library && !link_library->is_standard)
        all.push_back("-L" + parent_of(link_library->path));
    if (link_library && needs_rpath)
        all.push_back("-Wl,-rpath," + parent_of(link_library->path));
    all.emplace_back("-lOpenCL");
    return all;
}

std::string spelled_version(unsigned version) {
    return format("{}.{}", version / 100, version / 10 % 10);
}

} // namespace icd
