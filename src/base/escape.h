// Makes other people's text safe to show on a terminal.
#pragma once

#include "base/text.h"

namespace icd {

/// One line that is safe on a terminal: control characters, hidden characters and invalid bytes become escapes.
std::string printable(std::string_view text);
/// The same, but unusual spaces stay: cmd has no other way to spell them.
std::string printable_command(std::string_view command);
/// Bytes in double quotes, with every escape visible and a long tail cut off.
std::string quoted_bytes(std::string_view bytes);

} // namespace icd
