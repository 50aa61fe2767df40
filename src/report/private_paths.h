// Keeps of a path what a diagnosis needs, and gives each other part a placeholder.
#pragma once

#include "report/private_names.h"
#include "report/public_words.h"

namespace icd {

/// Placeholders are numbered as they are met, since a hash would confirm a guess. So within one snapshot equal paths
/// stay equal, and different ones stay different.
class PrivatePaths {
public:
    /// `names` is told of each person and private folder that is met.
    PrivatePaths(PrivateNames& names, const std::string& home, bool ignores_case);

    /// It is kept wherever it ends a path.
    void keep_file_name(const std::string& name) { kept_files_.insert(name); }

    /// For a path, a list of paths, or an entry's bytes in any encoding.
    std::string hide_in_list(const std::string& list);
    std::string hide_in_text(std::string_view text);

private:
    std::string hide_in_plain_list(std::string_view list);
    std::string hide_in_path(std::string_view path);
    std::string hide_parts(std::string_view path);
    std::string hide_part(const std::string& name, const Whereabouts& where, bool is_last);
    std::string placeholder_for(const std::string& name);

    PrivateNames& names_;
    bool ignores_case_;
    std::string home_;
    std::string home_name_;
    std::set<std::string> kept_files_;
    std::map<std::string, size_t> numbers_;
};

/// Each snapshot has numbers of its own, so two are compared without them.
std::string without_placeholder_numbers(std::string_view text);
/// A path in the user's own home stays a full one, under a stand-in, for the rules' sake. This puts ~ for the stand-in.
std::string with_tilde(const std::string& text);

} // namespace icd
