// Makes and reverses edits to files and registry values.
#pragma once

#include "model/edit.h"

namespace icd {

/// The edits that give a file these bytes, and make the folders above it. None if it has them. Throws Failure for
/// something that is no small file.
std::vector<Edit> edits_to_write(const std::string& path, const std::string& bytes, const std::string& reason);

/// Whether the item is as the edit expects to find it. Throws ReadError if that cannot be told.
bool is_ready_for(const Edit& edit);

/// Makes a copy of what the edit would destroy, to prove that undo could. Throws ItemRefused if it comes out unlike.
void prove_reversible(const Edit& edit);

/// Makes one edit. Throws Failure, naming the item, if it is not as the edit expects.
void apply_edit(const Edit& edit);

/// Reverses those of the edits that were made, last first, and clears what a killed run left half written.
void reverse_what_was_made(const std::vector<Edit>& edits);

/// The edits that would reverse these now. Throws Failure, naming the item, where someone has changed one since.
std::vector<Edit> reversal_of(const std::vector<Edit>& edits);

} // namespace icd
