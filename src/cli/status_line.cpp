#include "cli/status_line.h"

#include "base/escape.h"
#include "base/log.h"
#include "os/terminal.h"

namespace icd {

void StatusLine::show(const std::string& text) {
    const std::lock_guard<std::mutex> guard(mutex_);
    const size_t width = os::terminal_width() == 0 ? 80 : os::terminal_width();
    // A line that wrapped could not be erased.
    if (text != shown_ && os::is_terminal(os::Stream::Error) && !is_logging())
        os::write(os::Stream::Error, "\r\033[K" + printable(printable(text).substr(0, width - 1)));
    shown_ = text;
}

} // namespace icd
