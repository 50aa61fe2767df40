#include "report/private_names.h"

#include "base/ranges.h"
#include "report/characters.h"
#include "report/public_words.h"

namespace icd {
namespace {

constexpr size_t longest_private_name = 64; // It bounds the work at each byte.

bool is_in_host_name(char c) {
    return is_alphanumeric(c) || is_among(c, ".-_");
}

bool is_in_any_word(char c) {
    return is_alphanumeric(c) || static_cast<unsigned char>(c) >= 0x80;
}

/// Letters end a word where they meet anything else, and as in camelCase.
bool is_edge_of_word(std::string_view text, size_t at) {
    const char before = byte_at(text, at - 1);
    const char after = byte_at(text, at);
    return is_digit(before) ? !is_digit(after)
                            : !is_letter(before) || !is_letter(after) || (is_capital(after) && !is_capital(before));
}

} // namespace

Strings spellings_of_account(const std::string& name) {
    const std::string without_domain = name.substr(name.rfind('\\') + 1);
    return {name, without_domain.substr(0, without_domain.find('@'))};
}

void PrivateNames::add_name(const std::string& name, std::string_view placeholder) {
    if (name.size() > 1 && name.size() <= longest_private_name && !is_public_word(name) && !parse_number(name) &&
        !contains(name, "<"))
        placeholders_.emplace(lower(name), placeholder);
}

void PrivateNames::add_person(const std::string& name) {
    for (const std::string& spelling : spellings_of_account(name))
        add_name(spelling, "<user>");
}

void PrivateNames::add_host(const std::string& name) {
    const std::string first = name.substr(0, name.find('.'));
    if (!is_public_word(first) && !parse_number(first))
        hosts_.insert(lower(first));
    add_name(first, "<host>");
    if (const std::string domain = name.substr(first.size()); !domain.empty()) {
        add_words(domain.substr(0, domain.rfind('.')));
        add_name(domain.rfind('.') > 0 ? domain.substr(1) : "", "<host>");
    }
}

void PrivateNames::add_domains_in(std::string_view text) {
    rewrite_runs(text, is_in_host_name, [&](size_t start, size_t end) {
        const std::string name = trim(lower(text.substr(start, end - start)), ".");
        if (hosts_.count(name.substr(0, name.find('.'))) > 0 && is_full_host(name))
            add_host(name);
        return std::optional<Replacement>();
    });
}

void PrivateNames::add_words(std::string_view phrase) {
    rewrite_runs(phrase, is_in_any_word, [&](size_t start, size_t end) {
        const std::string word = lower(phrase.substr(start, end - start));
        // Short ones are found in any text, and numbers in any version or size.
        if (word.size() >= (parse_number(word) ? 6U : 4U) && !is_public_name(word) && !starts_with(word, "image"))
            words_.insert(word);
        return std::optional<Replacement>();
    });
}

bool PrivateNames::is_full_host(const std::string& name) const {
    static const Strings top_domains =
        words("com org net edu gov mil int info biz io ai cloud local localdomain lan corp internal intranet cluster "
              "example arpa de uk fr jp cn ru ch nl eu ca au br kr se fi dk es cz tw");
    static const Strings short_suffixes = words("cl cc cu py sh rs md ll gz xz in");
    const Strings labels = words(name, ".");
    if (labels.size() < 2 || !std::all_of(labels.back().begin(), labels.back().end(), is_letter) ||
        is_needed_file("." + labels.back()))
        return false;
    const bool is_of_a_country = labels.size() > 2 && labels.back().size() == 2 && labels.front().size() > 1 &&
                                 !has(short_suffixes, labels.back());
    return hosts_.count(labels.front()) > 0 || has(top_domains, labels.back()) || is_of_a_country;
}

std::string PrivateNames::hide_full_hosts(std::string_view text) const {
    return rewrite_runs(text, is_in_host_name, [&](size_t start, size_t end) -> std::optional<Replacement> {
        while (end > start && text[end - 1] == '.')
            --end;
        if (!is_full_host(lower(text.substr(start, end - start))))
            return {};
        return Replacement{start, end, "<host>"};
    });
}

std::string PrivateNames::hide_known(std::string_view text, bool within_words) const {
    constexpr size_t shortest_within_a_word = 4;
    const std::string folded = lower(text);
    std::string result;
    for (size_t at = 0; at < text.size();) {
        const bool begins_word = is_edge_of_word(text, at) || byte_at(text, at - 2) == '\\'; // As in \nal.
        std::string_view shown = text.substr(at, 1);
        size_t taken = 1;
        for (size_t size = 1; (begins_word || within_words) && at + size <= text.size(); ++size) {
            const std::string_view part = std::string_view(folded).substr(at, size);
            const auto next = placeholders_.lower_bound(part);
            if (next == placeholders_.end() || !starts_with(next->first, part))
                break;
            if (next->first.size() == size && ((begins_word && is_edge_of_word(text, at + size)) ||
                                               (within_words && size >= shortest_within_a_word))) {
                shown = next->second;
                taken = size;
            }
        }
        result += shown;
        at += taken;
    }
    return result;
}

std::string PrivateNames::hide_words(std::string_view text) const {
    return rewrite_runs(text, is_in_any_word, [&](size_t start, size_t end) -> std::optional<Replacement> {
        const std::string word = lower(text.substr(start, end - start));
        // The rule for paths has judged a file's name already.
        const bool names_a_file = byte_at(text, end) == '.' && is_needed_file(text.substr(end, 6));
        if (words_.count(word) == 0 || spared_.count(word) > 0 || names_a_file)
            return {};
        return Replacement{start, end, "<private>"};
    });
}

} // namespace icd
