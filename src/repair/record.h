// Writes and reads one record of the journal.
#pragma once

#include "model/edit.h"

namespace icd {

/// One `fix --write`, with all that it replaced. docs/safety.md describes the file.
struct Record {
    static constexpr int format_version = 2;

    bool finished = false; ///< If not, the run was cut short, and the next one reverses what it did.
    std::string time;
    std::vector<Edit> edits;
    std::optional<Action> action = {}; ///< It follows the edits.
    std::string run = {};              ///< The same for all records of one `fix --all`, which are undone together.
};

std::string encode_record(const Record& record);
/// Throws Failure for what is damaged, or was written by a later release.
Record decode_record(std::string_view text);

} // namespace icd
