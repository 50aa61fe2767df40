#pragma once

#include "base/text.h"

namespace icd {

struct Identity {
    Strings homes;
    Strings users;
    std::string host;
};

/// The text without home paths, user names, the host's name, UUIDs and serial numbers.
std::string redacted(std::string text, const Identity& identity);

} // namespace icd
