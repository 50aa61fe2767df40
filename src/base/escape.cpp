#include "base/escape.h"

#include "base/unicode.h"

namespace icd {
namespace {

std::string escaped(char32_t c) {
    if (c == '\n' || c == '\r' || c == '\t')
        return c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t";
    if (c < 0x20 || c == 0x7F)
        return format("\\x{:02x}", uint32_t{c});
    if ((c >= 0x80 && c < 0xA0) || c == 0x2028 || c == 0x2029 || is_invisible(c) || is_exotic_space(c))
        return format("\\u{:04x}", uint32_t{c});
    return to_utf8(c);
}

} // namespace

std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const unsigned byte = static_cast<unsigned char>(text.front());
        const auto character = take_character(text);
        result += character ? escaped(*character) : format("\\x{:02x}", byte);
    }
    return result;
}

std::string printable_command(std::string_view command) {
    std::string result;
    while (!command.empty()) {
        const std::string_view rest = command;
        const auto character = take_character(command);
        const std::string_view bytes = rest.substr(0, rest.size() - command.size());
        result += character && is_exotic_space(*character) ? std::string(bytes) : printable(bytes);
    }
    return result;
}

std::string quoted_bytes(std::string_view bytes) {
    constexpr size_t longest = 200;
    const size_t shown = contains(bytes, {"\0", 1}) ? 24 : longest; // Each NUL takes four columns.
    const std::string text = replace_all(printable(bytes.substr(0, shown)), "\"", "\\\"");
    return bytes.size() > shown ? format("\"{}\"... ({} bytes)", text, bytes.size()) : '"' + text + '"';
}

} // namespace icd
