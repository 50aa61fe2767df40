// Searches, splits, joins and formats strings.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace icd {

using Strings = std::vector<std::string>;

std::string format_packed(std::string_view pattern, fmt::format_args arguments);

/// fmt::format, compiled once instead of in every file.
template <class... Arguments>
std::string format(std::string_view pattern, const Arguments&... arguments) {
    return format_packed(pattern, fmt::make_format_args(arguments...));
}

bool starts_with(std::string_view text, std::string_view prefix);
bool ends_with(std::string_view text, std::string_view suffix);
bool contains(std::string_view text, std::string_view part);
bool same_ignoring_case(std::string_view a, std::string_view b);
/// Whether `text` fits `pattern`, in which `*` stands for any run of characters. Letter case is ignored.
bool matches(std::string_view text, std::string_view pattern);
/// Orders runs of digits by value, so that rocm-6.9 comes before rocm-6.10.
bool version_less(std::string_view a, std::string_view b);

std::string lower(std::string_view text);
std::string trim(std::string_view text, std::string_view unwanted = " \t\r\n");
std::string replace_all(std::string text, std::string_view from, std::string_view to);
/// The text up to the first NUL, as a C function would see it.
std::string until_nul(std::string_view text);

/// Keeps empty pieces.
Strings split(std::string_view text, char separator);
/// Drops empty pieces.
Strings words(std::string_view text, std::string_view separators = " \t\r\n");
std::string join(const Strings& pieces, std::string_view separator);
/// "a", "a and b", "a, b and c".
std::string listed(const Strings& items, std::string_view conjunction = "and");
/// "1 device", "2 devices". Give `plural` where adding an s is wrong.
std::string counted(size_t count, std::string_view noun, std::string_view plural = {});

/// The whole text must be a number. Base 16 allows a leading 0x.
std::optional<uint64_t> parse_number(std::string_view text, int base = 10);
/// "512M" and "2 GiB" count in powers of two, and "2GB" in powers of ten.
std::optional<uint64_t> parse_size(std::string_view text);

/// "4,096".
std::string grouped(uint64_t number);
/// "512 MiB", "1.5 GiB".
std::string byte_size(uint64_t bytes);

} // namespace icd
