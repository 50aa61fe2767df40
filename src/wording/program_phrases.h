// Turns what is known of the user's program into words.
#pragma once

#include "knowledge/programs.h"
#include "model/facts.h"
#include "model/finding.h"

namespace icd {

/// Its file's name, or what it is known as.
std::string title_of(const Program& program);

/// "a GPU", "a GPU or an accelerator", "any device".
std::string type_phrase(uint64_t type);

std::string describe(const Unwatched& unwatched);

} // namespace icd
