#include "base/text.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>
#include <charconv>
#include <cstdlib>
#include <map>

namespace icd {
namespace {

char lower_letter(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

std::string_view leading_digits(std::string_view text) {
    return text.substr(0, text.find_first_not_of("0123456789"));
}

} // namespace

bool starts_with(std::string_view text, std::string_view prefix) {
    return text.substr(0, prefix.size()) == prefix;
}

bool ends_with(std::string_view text, std::string_view suffix) {
    return text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

bool same_ignoring_case(std::string_view a, std::string_view b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](char x, char y) { return lower_letter(x) == lower_letter(y); });
}

bool matches(std::string_view text, std::string_view pattern) {
    const size_t star = pattern.find('*');
    if (star == std::string_view::npos)
        return same_ignoring_case(text, pattern);
    if (!same_ignoring_case(text.substr(0, star), pattern.substr(0, star)))
        return false;
    for (size_t rest = star; rest <= text.size(); ++rest)
        if (matches(text.substr(rest), pattern.substr(star + 1)))
            return true;
    return false;
}

bool version_less(std::string_view a, std::string_view b) {
    while (!a.empty() && !b.empty()) {
        const std::string_view x = leading_digits(a);
        const std::string_view y = leading_digits(b);
        const bool numbers = !x.empty() && !y.empty();
        if (numbers && x != y)
            return x.size() != y.size() ? x.size() < y.size() : x < y;
        if (a.front() != b.front())
            return a.front() < b.front();
        a.remove_prefix(numbers ? x.size() : 1);
        b.remove_prefix(numbers ? y.size() : 1);
    }
    return a.size() < b.size();
}

std::string lower(std::string_view text) {
    std::string result(text);
    std::transform(result.begin(), result.end(), result.begin(), lower_letter);
    return result;
}

std::string trim(std::string_view text, std::string_view unwanted) {
    return boost::trim_copy_if(std::string(text), boost::is_any_of(unwanted));
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    boost::replace_all(text, from, to);
    return text;
}

std::string until_nul(std::string_view text) {
    return std::string(text.substr(0, text.find('\0')));
}

Strings split(std::string_view text, char separator) {
    Strings pieces;
    return boost::split(pieces, text, [&](char c) { return c == separator; });
}

Strings words(std::string_view text, std::string_view separators) {
    Strings pieces;
    boost::split(pieces, text, boost::is_any_of(separators), boost::token_compress_on);
    pieces.erase(std::remove(pieces.begin(), pieces.end(), ""), pieces.end());
    return pieces;
}

std::string join(const Strings& pieces, std::string_view separator) {
    return boost::join(pieces, separator);
}

std::string listed(const Strings& items, std::string_view conjunction) {
    if (items.size() < 2)
        return join(items, "");
    return format("{} {} {}", join({items.begin(), items.end() - 1}, ", "), conjunction, items.back());
}

std::string counted(size_t count, std::string_view noun, std::string_view plural) {
    if (count == 1)
        return format("1 {}", noun);
    return plural.empty() ? format("{} {}s", count, noun) : format("{} {}", count, plural);
}

std::optional<uint64_t> parse_number(std::string_view text, int base) {
    if (base == 16 && starts_with(text, "0x"))
        text.remove_prefix(2);
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    if (error != std::errc() || end != text.data() + text.size())
        return std::nullopt;
    return value;
}

std::optional<uint64_t> parse_size(std::string_view text) {
    static const std::map<std::string, double> units{
        {"", 1},     {"b", 1},      {"k", 0x1p10},   {"kib", 0x1p10}, {"kb", 1e3},   {"m", 0x1p20},   {"mib", 0x1p20},
        {"mb", 1e6}, {"g", 0x1p30}, {"gib", 0x1p30}, {"gb", 1e9},     {"t", 0x1p40}, {"tib", 0x1p40}, {"tb", 1e12}};
    const std::string number(text.substr(0, text.find_first_not_of("0123456789.")));
    const auto unit = units.find(lower(trim(text.substr(number.size()))));
    if (unit == units.end() || trim(number, ".").empty() || std::count(number.begin(), number.end(), '.') > 1)
        return std::nullopt;
    return static_cast<uint64_t>(std::min(std::strtod(number.c_str(), nullptr) * unit->second, 0x1p62));
}

std::string grouped(uint64_t number) {
    return number < 1000 ? std::to_string(number) : format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string byte_size(uint64_t bytes) {
    constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB"};
    auto amount = static_cast<double>(bytes);
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < units.size(); ++unit)
        amount /= 1024;
    return format("{:.{}g} {}", amount, amount < 999 ? 3 : 4, units[unit]);
}

} // namespace icd
