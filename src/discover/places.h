// Says in which folders drivers are sought.
#pragma once

#include "discover/system_view.h"

namespace icd {

struct Place {
    std::string path;
    int depth = 0;
    FoundBy found_by = {};
    std::string_view only = {}; ///< A pattern for file names, where reading every library would take too long.
    bool listed = true;
};

/// Where vendors install. None under `--search-only`.
std::vector<Place> usual_places(const SystemView& view);
/// Where this machine's loaders, entries and variables lead, and `--search`. Throws UsageError if that is no directory.
std::vector<Place> particular_places(const SystemView& view, const Facts& facts);

} // namespace icd
