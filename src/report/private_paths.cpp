#include "report/private_paths.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "base/unicode.h"
#include "formats/text_encoding.h"
#include "report/characters.h"
#include "report/public_words.h"
#include "report/scrubbing.h"

namespace icd {
namespace {

constexpr std::string_view own_name = "<you>";
constexpr std::string_view own_home = "/home/<you>";
constexpr std::string_view own_windows_home = R"(C:\Users\<you>)";

bool is_slash(char c) {
    return c == '/' || c == '\\';
}

bool has_drive_at(std::string_view text, size_t at) {
    return is_letter(byte_at(text, at)) && byte_at(text, at + 1) == ':' && is_slash(byte_at(text, at + 2));
}

bool is_in_written_path(char c) {
    return is_visible(c) && !is_among(c, "\"'`()[],;=:|");
}

/// Not so "and/or" or "GT/s".
bool looks_like_a_path(std::string_view word) {
    const size_t last = word.find_last_of("/\\");
    return last != std::string_view::npos &&
           (is_among(word.front(), "/\\~.$") || word.find_first_of("/\\") < last || contains(word.substr(last), "."));
}

/// A folder's name may have spaces: "/srv/Jane Roe/sdk", but not "/srv/sdk and /usr".
size_t end_of_written_path(std::string_view text, size_t start) {
    constexpr int most_spaces = 3;
    size_t end = end_of_run(text, start, is_in_written_path);
    int spaces = 0;
    bool are_capitalised = true;
    for (size_t at = end; byte_at(text, at) == ' ' && spaces < most_spaces;) {
        const std::string_view so_far = text.substr(start, end - start);
        const size_t next = end_of_run(text, at + 1, is_in_written_path);
        const std::string_view word = text.substr(at + 1, next - at - 1);
        if (so_far.find_first_of(".<", so_far.find_last_of("/\\")) != std::string_view::npos || word.empty() ||
            is_among(word.front(), "/\\~.$-<"))
            break;
        if (!has_separator(word)) {
            are_capitalised = are_capitalised && is_capital(word.front());
            ++spaces;
        } else if (are_capitalised || looks_like_a_path(word)) {
            end = next;
            spaces = 0;
            are_capitalised = true;
        } else {
            break;
        }
        at = next;
    }
    while (end > start + 1 && text[end - 1] == '.' && is_alphanumeric(text[end - 2]))
        --end;
    return end;
}

/// What query/suspects.cpp reads in a name to tell whether a driver can do without the file.
std::pair<std::string, std::string> telling_ends_of(const std::string& name) {
    static const Strings stems = words("cache firmware profile");
    static const Strings suffixes = words(".cl .config .d rc");
    const std::string folded = lower(name);
    const std::string* stem = first_where(stems, [&](const std::string& s) { return contains(folded, s); });
    const std::string* suffix = first_where(suffixes, [&](const std::string& s) { return ends_with(folded, s); });
    return {starts_with(name, ".") ? "." : "", (stem ? *stem : "") + (suffix ? *suffix : "")};
}

std::string widened(std::string_view text, size_t unit_size, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : to_utf16(text))
        for (size_t i = 0; i < unit_size; ++i)
            bytes += static_cast<char>(uint32_t{unit} >> 8 * (big_endian ? unit_size - 1 - i : i));
    return bytes;
}

} // namespace

PrivatePaths::PrivatePaths(PrivateNames& names, const std::string& home, bool ignores_case)
    : names_(names), ignores_case_(ignores_case) {
    // In a container HOME may be /root or /tmp, which is nobody's.
    const Strings parts = path_parts(home);
    const bool is_a_persons = parts.size() == 2 && has(words("home users"), lower(parts.front()));
    if (is_absolute(home) && (is_a_persons || !std::all_of(parts.begin(), parts.end(), is_public_name))) {
        home_ = normalized(home);
        home_name_ = file_name(home_);
        names_.add_person(home_name_);
        names_.add_words(home_);
    }
}

std::string PrivatePaths::placeholder_for(const std::string& name) {
    const auto [before, after] = telling_ends_of(name);
    if (without_placeholder_numbers(name) == format("{}<name>{}", before, after))
        return name;
    names_.add_words(name);
    const size_t number = numbers_.emplace(ignores_case_ ? lower(name) : name, numbers_.size() + 1).first->second;
    return format("{}<name{}>{}", before, number, after);
}

std::string PrivatePaths::hide_part(const std::string& name, const Whereabouts& where, bool is_last) {
    const bool is_plain = is_public_name(name) && !contains(name, "<");
    const bool is_file = is_last && (is_needed_file(name) || kept_files_.count(name) > 0);
    const bool is_a_person =
        !is_file && where.holds_homes() && any_of(name, is_letter) && lower(name) != "public" && name != "cdrom";
    if (name == "<user>" || name == "<host>")
        return name;
    if (name == own_name || (is_a_person && same_ignoring_case(name, home_name_)))
        return std::string(own_name);
    if (is_a_person || (!is_plain && !is_file && where.may_hold_homes()))
        names_.add_person(name);
    if (is_plain && !is_a_person && names_.hide_names(without_addresses(name)) == name)
        return name;
    if (is_file || where.is_systems())
        return names_.hide_in_file_name(without_addresses(without_secrets(name)));
    constexpr std::string_view scratch = "icd-doctor-scratch-"; // Rules know our own by that.
    return starts_with(name, scratch) ? std::string(scratch) : placeholder_for(name);
}

std::string PrivatePaths::hide_parts(std::string_view path) {
    Whereabouts where;
    const size_t last_end = path.find_last_not_of("/\\") + 1;
    return rewrite_runs(
        path, [](char c) { return !is_slash(c); },
        [&](size_t start, size_t end) {
            const std::string name(path.substr(start, end - start));
            const std::string shown = hide_part(name, where, end == last_end);
            // What stands before the first slash makes the path a relative one, unless it is a root or a stray mark.
            const bool is_a_mark =
                shown == name && !any_of(name, [](char c) { return is_alphanumeric(c) || is_among(c, ".~"); });
            if (start == 0 && !has_drive_at(path, 0) && !is_a_mark && name != "HKLM")
                where.enter("..");
            if (start > 0 || (!has_drive_at(path, 0) && !is_a_mark))
                where.enter(shown);
            return std::optional(Replacement{start, end, shown});
        });
}

std::string PrivatePaths::hide_in_path(std::string_view path) {
    const std::string_view start = path.substr(0, home_.size());
    const bool is_at_home = !home_.empty() && (ignores_case_ ? same_ignoring_case(start, home_) : start == home_) &&
                            (path.size() == home_.size() || is_slash(path[home_.size()]));
    if (!is_at_home)
        return hide_parts(path);
    return hide_parts(format("{}{}", is_windows_path(home_) ? own_windows_home : own_home, path.substr(home_.size())));
}

std::string PrivatePaths::hide_in_plain_list(std::string_view list) {
    const auto is_in_item = [](char c) { return (is_visible(c) || c == ' ') && !is_among(c, ":;\""); };
    return rewrite_runs(list, is_in_item, [&](size_t start, size_t end) {
        // The blanks, quotes and comment signs around a path are the very faults to show.
        start = end_of_run(list, start, [](char c) { return is_among(c, " '#"); });
        if (has_drive_at(list, start))
            end = end_of_run(list, start + 2, is_in_item);
        while (end > start && is_among(list[end - 1], " '"))
            --end;
        return std::optional(Replacement{start, end, hide_in_path(list.substr(start, end - start))});
    });
}

std::string PrivatePaths::hide_in_list(const std::string& list) {
    const DecodedText decoded = contains(list, {"\0", 1}) ? decode_text(list) : DecodedText();
    const bool is_utf32 = decoded.flaw == Flaw::Utf32Le || decoded.flaw == Flaw::Utf32Be;
    const bool is_big_endian = decoded.flaw == Flaw::Utf16Be || decoded.flaw == Flaw::Utf32Be;
    if (!is_utf32 && !is_big_endian && decoded.flaw != Flaw::Utf16Le)
        return hide_in_plain_list(list);
    const std::string hidden = hide_in_plain_list(decoded.text);
    if (hidden == decoded.text)
        return list;
    const size_t unit_size = is_utf32 ? 4 : 2;
    const std::string mark = widened("\uFEFF", unit_size, is_big_endian);
    return (starts_with(list, mark) ? mark : "") + widened(hidden, unit_size, is_big_endian);
}

std::string PrivatePaths::hide_in_text(std::string_view text) {
    return rewrite_runs(text, is_in_written_path, [&](size_t start, size_t end) -> std::optional<Replacement> {
        const bool has_drive = has_drive_at(text, start);
        const std::string_view word = text.substr(start, end - start);
        const bool is_a_scrubbed_url = starts_with(word, "//<host>") && !has_separator(word.substr(2));
        if (!has_drive && (!looks_like_a_path(word) || is_a_scrubbed_url))
            return {};
        end = end_of_written_path(text, has_drive ? start + 2 : start);
        return Replacement{start, end, hide_in_path(text.substr(start, end - start))};
    });
}

std::string without_placeholder_numbers(std::string_view text) {
    return rewrite_runs(text, is_digit, [&](size_t start, size_t end) -> std::optional<Replacement> {
        if (!ends_with(text.substr(0, start), "<name") || byte_at(text, end) != '>')
            return {};
        return Replacement{start, end, ""};
    });
}

std::string with_tilde(const std::string& text) {
    return replace_all(replace_all(text, own_home, "~"), own_windows_home, "~");
}

} // namespace icd
