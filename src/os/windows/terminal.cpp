#include "os/terminal.h"

#include "os/win32/api.h"

namespace icd::os {
namespace {

HANDLE handle_of(Stream stream) {
    return GetStdHandle(stream == Stream::Out ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

} // namespace

bool write(Stream stream, std::string_view text) {
    DWORD mode = 0;
    DWORD written = 0;
    if (!GetConsoleMode(handle_of(stream), &mode))
        return WriteFile(handle_of(stream), text.data(), static_cast<DWORD>(text.size()), &written, nullptr);
    const std::wstring units = wide(text);
    return WriteConsoleW(handle_of(stream), units.data(), static_cast<DWORD>(units.size()), &written, nullptr);
}

bool is_terminal(Stream stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) &&
           SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool has_keyboard() {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &mode) && GetConsoleMode(handle_of(Stream::Error), &mode);
}

bool has_own_window() {
    DWORD process = 0;
    return has_keyboard() && GetConsoleProcessList(&process, 1) == 1;
}

size_t terminal_width() {
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    if (!GetConsoleScreenBufferInfo(handle_of(Stream::Out), &screen))
        return 0;
    return static_cast<size_t>(screen.srWindow.Right) - static_cast<size_t>(screen.srWindow.Left) + 1;
}

} // namespace icd::os
