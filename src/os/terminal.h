// Writes to the terminal, and says what it can show.
#pragma once

#include <string_view>

namespace icd::os {

enum class Stream { Out, Error };

/// Writes UTF-8 at once, with line ends as given. Returns false if it could not.
bool write(Stream stream, std::string_view text);
/// Whether the stream is a terminal that obeys escape sequences.
bool is_terminal(Stream stream);
/// Whether a person is there to answer a question.
bool has_keyboard();
/// On Windows, whether the window was opened for us alone, and so closes when we end.
bool has_own_window();
/// Zero where standard output is no terminal.
size_t terminal_width();

} // namespace icd::os
