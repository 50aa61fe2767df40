#include "cli/status_line.h"

#include "base/escape.h"
#include "base/log.h"
#include "base/progress.h"
#include "os/terminal.h"

#include <utility>

namespace icd {

void show_status_line() {
    if (!os::is_terminal(os::Stream::Error) || is_logging())
        return;
    show_activities_with([shown = std::string()](const std::string& text) mutable {
        const size_t width = os::terminal_width() == 0 ? 80 : os::terminal_width();
        // A line that wrapped could not be erased.
        if (std::exchange(shown, text) != text)
            os::write(os::Stream::Error, "\r\033[K" + printable(printable(text).substr(0, width - 1)));
    });
}

} // namespace icd
