// Visits every string of a snapshot together with its field's mark.
#pragma once

#include "model/snapshot.h"
#include "stored/privacy.h"

#include <functional>

namespace icd::stored {

struct StringRole {
    Privacy privacy = Private;
    std::string_view key = {}; ///< Of a value in a map.
    size_t index = 0;          ///< In a list.
};

/// Returns nothing to leave the string out: a list or a map loses that item, and any other field becomes empty.
using StringChange = std::function<std::optional<std::string>(const std::string&, const StringRole&)>;

/// Maps' keys count too. An empty string stays as it is, since it stands for an absence.
void change_strings(Snapshot& snapshot, const StringChange& change);
void visit_strings(Snapshot snapshot, const std::function<void(const std::string&, const StringRole&)>& visit);

} // namespace icd::stored
