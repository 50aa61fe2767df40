// Classes bytes whatever the locale, and rewrites a text in one pass.
#pragma once

#include "base/text.h"

namespace icd {

inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}
inline bool is_capital(char c) {
    return c >= 'A' && c <= 'Z';
}
inline bool is_letter(char c) {
    return is_capital(c) || (c >= 'a' && c <= 'z');
}
inline bool is_alphanumeric(char c) {
    return is_letter(c) || is_digit(c);
}
inline bool is_hexadecimal(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}
inline bool is_visible(char c) {
    return static_cast<unsigned char>(c) > ' ';
}
inline bool is_among(char c, std::string_view set) {
    return set.find(c) != std::string_view::npos;
}
/// NUL beyond either end.
inline char byte_at(std::string_view text, size_t at) {
    return at < text.size() ? text[at] : '\0';
}

template <class Test>
size_t end_of_run(std::string_view text, size_t at, Test is_member) {
    while (at < text.size() && is_member(text[at]))
        ++at;
    return at;
}

struct Replacement {
    size_t start = 0;
    size_t end = 0;
    std::string with = {};
};

/// Calls `judge(start, end)` for each longest run of members. It may return a replacement that begins at `start` or
/// later, and the pass goes on after that. So the time is linear if `judge` looks only a few runs beyond what it takes.
template <class Test, class Judge>
std::string rewrite_runs(std::string_view text, Test is_member, Judge judge) {
    std::string result;
    size_t copied = 0;
    for (size_t at = 0; at < text.size();) {
        const size_t end = end_of_run(text, at, is_member);
        const std::optional<Replacement> found = end > at ? judge(at, end) : std::nullopt;
        if (found) {
            result.append(text.substr(copied, found->start - copied)).append(found->with);
            copied = found->end;
        }
        at = std::max({at + 1, end, copied});
    }
    return result.append(text.substr(copied));
}

} // namespace icd
