// Holds the names that one snapshot shows to be private, and takes them out of text in linear time.
#pragma once

#include "base/text.h"

#include <map>
#include <set>

namespace icd {

/// The names by which an account shows: j.doe@corp.example and CORP\j.doe also as j.doe.
Strings spellings_of_account(const std::string& name);

class PrivateNames {
public:
    void add_person(const std::string& name);
    void add_host(const std::string& name);
    /// From each full name of a known host in this text.
    void add_domains_in(std::string_view text);
    /// Those of a folder, an argument or the like. Many are everyday words, so they are hidden only in free text.
    void add_words(std::string_view phrase);
    void spare_word(const std::string& word) { spared_.insert(lower(word)); }

    /// Without people, and without hosts, known or not.
    std::string hide_names(std::string_view text) const { return hide_known(hide_full_hosts(text), false); }
    /// A longer name is hidden in libjsmithtools.so too. In prose it would be found in other words.
    std::string hide_in_file_name(std::string_view name) const { return hide_known(name, true); }
    std::string hide_words(std::string_view text) const;

private:
    void add_name(const std::string& name, std::string_view placeholder);
    bool is_full_host(const std::string& name) const;
    std::string hide_full_hosts(std::string_view text) const;
    std::string hide_known(std::string_view text, bool within_words) const;

    std::map<std::string, std::string_view, std::less<>> placeholders_; ///< All are in lower case.
    std::set<std::string> hosts_;
    std::set<std::string> words_;
    std::set<std::string> spared_;
};

} // namespace icd
