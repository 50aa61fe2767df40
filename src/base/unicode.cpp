#include "base/unicode.h"

#include <array>

namespace icd {
namespace {

constexpr char32_t replacement_character = 0xFFFD;

bool between(char32_t character, char32_t first, char32_t last) {
    return character >= first && character <= last;
}

bool is_wide(char32_t c) {
    return between(c, 0x1100, 0x115F) || between(c, 0x2E80, 0xA4CF) || between(c, 0xAC00, 0xD7A3) ||
           between(c, 0xF900, 0xFAFF) || between(c, 0xFF00, 0xFF60) || between(c, 0x1F300, 0x1FAFF) ||
           between(c, 0x20000, 0x3FFFD);
}

} // namespace

std::optional<char32_t> take_character(std::string_view& text) {
    const auto lead = static_cast<unsigned char>(text.front());
    text.remove_prefix(1);
    if (lead < 0x80)
        return lead;
    const size_t following = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
    if (lead < 0xC2 || lead > 0xF4 || text.size() < following)
        return std::nullopt;
    char32_t character = lead & (0x3FU >> following);
    for (const char byte : text.substr(0, following)) {
        if ((byte & 0xC0) != 0x80)
            return std::nullopt;
        character = character << 6 | (byte & 0x3F);
    }
    constexpr std::array<char32_t, 4> least{0, 0x80, 0x800, 0x10000};
    if (!between(character, least[following], 0x10FFFF) || between(character, 0xD800, 0xDFFF))
        return std::nullopt;
    text.remove_prefix(following);
    return character;
}

std::string to_utf8(char32_t character) {
    if (character < 0x80)
        return {static_cast<char>(character)};
    const unsigned following = character >= 0x10000 ? 3 : character >= 0x800 ? 2 : 1;
    std::string bytes{static_cast<char>(0xFF80U >> following | character >> 6 * following)};
    for (unsigned i = following; i-- > 0;)
        bytes += static_cast<char>(0x80 | (character >> 6 * i & 0x3F));
    return bytes;
}

std::string to_utf8(std::u16string_view text) {
    std::string result;
    for (size_t i = 0; i < text.size(); ++i) {
        char32_t character = text[i];
        if (between(character, 0xD800, 0xDBFF) && i + 1 < text.size() && between(text[i + 1], 0xDC00, 0xDFFF))
            character = 0x10000 + ((character & 0x3FF) << 10 | (text[++i] & 0x3FFU));
        result += to_utf8(between(character, 0xD800, 0xDFFF) ? replacement_character : character);
    }
    return result;
}

std::u16string to_utf16(std::string_view text) {
    std::u16string result;
    while (!text.empty()) {
        const char32_t character = take_character(text).value_or(replacement_character);
        if (character >= 0x10000)
            result += static_cast<char16_t>(0xD800 | (character - 0x10000) >> 10);
        result += static_cast<char16_t>(character >= 0x10000 ? 0xDC00 | (character & 0x3FF) : character);
    }
    return result;
}

std::string decode_utf16(std::string_view bytes, bool big_endian) {
    std::u16string units;
    for (size_t i = 0; i + 1 < bytes.size(); i += 2) {
        const auto first = static_cast<unsigned char>(bytes[i]);
        const auto second = static_cast<unsigned char>(bytes[i + 1]);
        units += static_cast<char16_t>(big_endian ? first << 8 | second : second << 8 | first);
    }
    return to_utf8(units);
}

bool is_invisible(char32_t c) {
    return c == 0xAD || c == 0x61C || c == 0xFEFF || between(c, 0x200B, 0x200F) || between(c, 0x202A, 0x202E) ||
           between(c, 0x2060, 0x2069);
}

bool is_exotic_space(char32_t c) {
    return c == 0xA0 || c == 0x1680 || between(c, 0x2000, 0x200A) || c == 0x202F || c == 0x205F || c == 0x3000;
}

size_t display_width(std::string_view text) {
    size_t width = 0;
    while (!text.empty())
        width += is_wide(take_character(text).value_or('?')) ? 2 : 1;
    return width;
}

} // namespace icd
