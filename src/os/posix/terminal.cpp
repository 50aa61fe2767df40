#include "os/terminal.h"

#include "os/posix/descriptor.h"

#include <cstdlib>
#include <sys/ioctl.h>
#include <termios.h>

namespace icd::os {
namespace {

int descriptor_of(Stream stream) {
    return stream == Stream::Out ? STDOUT_FILENO : STDERR_FILENO;
}

} // namespace

bool write(Stream stream, std::string_view text) {
    return write_all(descriptor_of(stream), text);
}

bool is_terminal(Stream stream) {
    const char* kind = std::getenv("TERM");
    return isatty(descriptor_of(stream)) != 0 && !(kind && std::string_view(kind) == "dumb");
}

bool has_keyboard() {
    return isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0;
}

bool has_own_window() {
    return false;
}

size_t terminal_width() {
    winsize size{};
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

} // namespace icd::os
