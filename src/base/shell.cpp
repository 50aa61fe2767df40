#include "base/shell.h"

#include "base/escape.h"
#include "base/ranges.h"
#include "base/unicode.h"

#include <utility>

namespace icd {
namespace {

constexpr std::string_view name_characters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/// A stretch of text that can be printed as it is, or one that cannot.
struct Run {
    std::string bytes;
    bool is_printable;
};

std::vector<Run> runs_of(std::string_view text) {
    std::vector<Run> runs;
    while (!text.empty()) {
        const std::string_view rest = text;
        take_character(text);
        const std::string_view bytes = rest.substr(0, rest.size() - text.size());
        const bool is_printable = printable(bytes) == bytes;
        if (runs.empty() || runs.back().is_printable != is_printable)
            runs.push_back({"", is_printable});
        runs.back().bytes += bytes;
    }
    return runs;
}

std::string each_byte(std::string_view bytes, std::string_view pattern) {
    std::string spelled;
    for (const char byte : bytes)
        spelled += format(pattern, static_cast<unsigned char>(byte));
    return spelled;
}

std::string by_printf(std::string_view bytes) {
    return bytes.empty() ? "" : format("\"$(printf '{}')\"", each_byte(bytes, "\\{:03o}"));
}

/// People paste sh's lines into fish too, which takes \' and \\ between single quotes for escapes.
std::string in_single_quotes(std::string_view text) {
    std::string word = "'";
    for (size_t at = 0; at < text.size(); ++at) {
        const char next = at + 1 < text.size() ? text[at + 1] : '\'';
        const bool goes_outside = text[at] == '\'' || (text[at] == '\\' && (next == '\'' || next == '\\'));
        word += goes_outside ? format("'\\{}'", text[at]) : std::string(1, text[at]);
    }
    return word + "'";
}

std::string quoted_for_sh(std::string_view text) {
    if (text.empty())
        return "''";
    // dash has no $'...'. A substitution drops line feeds at its end, so those need it after all.
    if (ends_with(text, "\n"))
        return quoted_for_sh(text.substr(0, text.size() - 1)) + R"($'\n')";
    std::string word;
    std::string pending;
    for (const Run& run : runs_of(text)) {
        std::string_view plain = run.bytes;
        if (!run.is_printable) {
            pending = run.bytes;
            continue;
        }
        if (ends_with(pending, "\n"))
            pending += to_utf8(take_character(plain).value_or('?'));
        word += by_printf(std::exchange(pending, "")) + in_single_quotes(plain);
    }
    return word + by_printf(pending);
}

std::string quoted_for_fish(std::string_view text) {
    std::string word = text.empty() ? "''" : "";
    for (const Run& run : runs_of(text))
        word += run.is_printable ? "'" + replace_all(replace_all(run.bytes, "\\", "\\\\"), "'", "\\'") + "'"
                                 : each_byte(run.bytes, "\\X{:02x}");
    return word;
}

std::string quoted_for_powershell(std::string_view text) {
    Strings pieces;
    for (Run run : runs_of(text)) {
        for (const std::string quote : {"'", "‘", "’", "‚", "‛"}) // PowerShell ends a string at any of these.
            run.bytes = replace_all(run.bytes, quote, quote + quote);
        if (run.is_printable || pieces.empty())
            pieces.push_back("'" + (run.is_printable ? run.bytes : "") + "'");
        for (const char16_t unit : run.is_printable ? u"" : to_utf16(run.bytes))
            pieces.push_back(format("[char]{:#x}", unsigned{unit}));
    }
    return pieces.empty() ? "''" : pieces.size() == 1 ? pieces[0] : format("({})", join(pieces, " + "));
}

/// cmd expands % even between quotes, and a program takes a backslash before a quote for an escape.
std::string quoted_for_cmd(std::string_view text) {
    const auto quoted = [](const std::string& piece) {
        return '"' + piece + piece.substr(piece.find_last_not_of('\\') + 1) + '"';
    };
    return join(mapped(split(text, '%'), quoted), "^%");
}

std::string quoted_for(std::string_view text, Shell shell) {
    switch (shell) {
    case Shell::Sh:
        return quoted_for_sh(text);
    case Shell::Fish:
        return quoted_for_fish(text);
    case Shell::PowerShell:
        return quoted_for_powershell(text);
    case Shell::Cmd:
        break;
    }
    return quoted_for_cmd(text);
}

bool is_variable_name(const std::string& name) {
    return !name.empty() && name.find_first_not_of(name_characters) == std::string::npos &&
           !parse_number(name.substr(0, 1));
}

/// Windows' shells hand a program one string, in which a quote cannot be kept apart from their own. And a line for cmd
/// is often pasted into PowerShell or sh, where double quotes do not stop a substitution.
bool is_quotable(const std::string& word, Shell shell) {
    if (shell != Shell::Cmd)
        return shell != Shell::PowerShell || !contains(word, "\"");
    return printable_command(word) == word &&
           !any_of(words("\" “ ” „ ` $( ${ $["), [&](const std::string& mark) { return contains(word, mark); });
}

bool can_assign(const std::string& name, const std::optional<std::string>& value, Shell shell) {
    return is_variable_name(name) &&
           (!value || shell != Shell::Cmd || (is_quotable(*value, shell) && !contains(*value, "%")));
}

std::string assignment(const std::string& name, const std::optional<std::string>& value, Shell shell) {
    switch (shell) {
    case Shell::Sh:
        return value ? format("export {}={}", name, shell_word(*value, shell)) : "unset " + name;
    case Shell::Fish: // Erasing an unset variable fails.
        return value ? format("set -gx {} {}", name, shell_word(*value, shell)) : format("set -e {}; or true", name);
    case Shell::PowerShell:
        return format("$env:{} = {}", name, value ? quoted_for(*value, shell) : "$null");
    case Shell::Cmd:
        break;
    }
    return format("set \"{}={}\"", name, value.value_or(""));
}

std::string_view sequencer(Shell shell) {
    return shell == Shell::PowerShell ? "; " : " && "; // Windows PowerShell has no &&.
}

std::string spelled_words(const Strings& words, Shell shell) {
    Strings quoted = mapped(words, [&](const std::string& word) { return shell_word(word, shell); });
    if (contains(words.front(), "=")) // Left bare, it would set a variable.
        quoted.front() = quoted_for(words.front(), shell);
    const bool needs_call_operator = shell == Shell::PowerShell && quoted.front() != words.front();
    return (needs_call_operator ? "& " : "") + join(quoted, " ");
}

std::string spelled_call(const ProgramCall& call, Shell shell) {
    const bool is_posix_like = shell == Shell::Sh || shell == Shell::Fish;
    std::string line;
    for (const auto& [name, value] : call.variables)
        line += is_posix_like ? format("{}={} ", name, shell_word(value, shell))
                              : format("{}{}", assignment(name, value, shell), sequencer(shell));
    line += spelled_words(call.words, shell);
    if (!call.last_word_from.empty())
        line += format(shell == Shell::Sh ? " \"$({})\"" : " ({})", spelled_words(call.last_word_from, shell));
    if (!call.output_file.empty())
        line += " > " + shell_word(call.output_file, shell);
    return line;
}

std::string evaluated(const std::string& line, Shell shell) {
    switch (shell) {
    case Shell::Sh:
        return format("eval \"$({})\"", line);
    case Shell::Fish:
        return line + " | source";
    case Shell::PowerShell:
        return line + " | Invoke-Expression";
    case Shell::Cmd: // It has no such thing, so the user copies the lines.
        break;
    }
    return line;
}

} // namespace

ShellCommand and_then(ShellCommand first, const ShellCommand& second) {
    append(first.calls, second.calls);
    return first;
}

ShellCommand piped(ShellCommand first, const ShellCommand& second) {
    const size_t joint = first.calls.size();
    append(first.calls, second.calls);
    first.calls.at(joint).reads_a_pipe = true;
    return first;
}

bool can_be_spelled(const ShellCommand& command) {
    const Shell shell = command.shell;
    const auto is_bad_word = [&](const std::string& word) { return !is_quotable(word, shell); };
    const auto is_bad_setting = [&](const auto& setting) { return !can_assign(setting.first, setting.second, shell); };
    return !any_of(command.assignments, is_bad_setting) && !any_of(command.calls, [&](const ProgramCall& call) {
        return call.words.empty() || any_of(call.words, is_bad_word) || is_bad_word(call.output_file) ||
               any_of(call.variables, is_bad_setting) || (shell == Shell::Cmd && !call.last_word_from.empty());
    });
}

std::string spelled(const ShellCommand& command) {
    const Shell shell = command.shell;
    if (!can_be_spelled(command))
        return format("{} No command is shown, because this shell cannot quote one of its words.",
                      shell == Shell::Cmd ? "rem" : "#");
    std::string line = join(
        mapped(command.assignments, [&](const auto& change) { return assignment(change.first, change.second, shell); }),
        sequencer(shell));
    for (const ProgramCall& call : command.calls) {
        if (!line.empty())
            line += call.reads_a_pipe ? " | " : sequencer(shell);
        line += spelled_call(call, shell);
    }
    return command.is_evaluated ? evaluated(line, shell) : line;
}

std::string shell_word(std::string_view word, Shell shell) {
    const std::string plain =
        format("{}-+./:={}", name_characters, shell == Shell::Cmd || shell == Shell::PowerShell ? '\\' : ',');
    if (!word.empty() && word[0] != '=' && word.find_first_not_of(plain) == std::string_view::npos)
        return std::string(word);
    return is_quotable(std::string(word), shell) ? quoted_for(word, shell) : "UNQUOTABLE";
}

} // namespace icd
