#include "base/escape.h"

#include "base/errors.h"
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

std::string quoted_for(std::string text, Shell shell) {
    switch (shell) {
    case Shell::Sh:
        return "'" + replace_all(text, "'", R"('\'')") + "'";
    case Shell::Fish:
        return "'" + replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'") + "'";
    case Shell::PowerShell:
        for (const std::string quote : {"'", "‘", "’", "‚", "‛"}) // PowerShell ends a string at any of these.
            text = replace_all(text, quote, quote + quote);
        return "'" + text + "'";
    case Shell::Cmd:
        break;
    }
    return '"' + text + '"';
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

std::string quoted_bytes(std::string_view bytes) {
    constexpr size_t longest = 200;
    const size_t shown = contains(bytes, {"\0", 1}) ? 24 : longest; // Each NUL takes four columns.
    const std::string text = replace_all(printable(bytes.substr(0, shown)), "\"", "\\\"");
    return bytes.size() > shown ? format("\"{}\"... ({} bytes)", text, bytes.size()) : '"' + text + '"';
}

std::string shell_word(std::string_view word, Shell shell) {
    std::string plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:=";
    plain += shell == Shell::Cmd || shell == Shell::PowerShell ? "\\" : ",";
    if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos)
        return std::string(word);
    return quoted_for(std::string(word), shell);
}

std::string shell_assignment(std::string_view name, const std::optional<std::string>& value, Shell shell) {
    switch (shell) {
    case Shell::Sh:
        return value ? format("export {}={}", name, shell_word(*value, shell)) : format("unset {}", name);
    case Shell::Fish:
        return value ? format("set -gx {} {};", name, shell_word(*value, shell))
                     : format("set -e {}; or true;", name); // Erasing an unset variable fails.
    case Shell::PowerShell:
        return format("$env:{} = {}", name, value ? quoted_for(*value, shell) : "$null");
    case Shell::Cmd:
        break;
    }
    if (value && value->find_first_of("\"%\r\n") != std::string::npos)
        throw UsageError(format("cmd cannot quote {}; choose a path without %, \" or line breaks", *value));
    return format("set \"{}={}\"", name, value.value_or(""));
}

} // namespace icd
