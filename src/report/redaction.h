#pragma once

#include "base/text.h"

namespace icd {

struct Identity {
    Strings homes;
    Strings users;
    std::string host;
};

/// The words that stand where a user's name could: in a path, after a tilde, or as a file's owner.
Strings possible_user_names(const std::string& text);

/// The text without home paths, user names, the host's name, UUIDs and serial numbers.
std::string redacted(std::string text, const Identity& identity);

} // namespace icd
