// Knows the words and places that every machine has, and that so tell nothing about this one.
#pragma once

#include "base/text.h"

namespace icd {

/// Boards ship with a user called nvidia or ubuntu. Such a name tells nothing, and a report needs the word.
bool is_public_word(std::string_view word);
/// Made of public words and short numbers, as rocm-6.4.2 and "Program Files (x86)" are.
bool is_public_name(std::string_view name);
/// A library, an entry, or another kind of file that a driver needs.
bool is_needed_file(std::string_view name);

/// Where a walk down a path has got to.
class Whereabouts {
public:
    void enter(const std::string& folder);

    /// The system or a vendor names all that is here.
    bool is_systems() const { return is_systems_; }
    /// Whoever has a folder here is a person, whatever the name.
    bool holds_homes() const;
    bool may_hold_homes() const { return folder_ == "u" || folder_ == "people"; }

private:
    std::optional<std::string> way_ = ""; ///< In lower case. Nothing once it can lead to no known place.
    std::string folder_;
    bool is_systems_ = false;
};

} // namespace icd
