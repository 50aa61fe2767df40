#include "os/streams.h"

#include "base/ranges.h"
#include "os/files.h"
#include "os/posix/descriptor.h"
#include "os/posix/streams.h"

#include <array>
#include <fcntl.h>

namespace icd::os {

bool is_terminal_or_null(const std::string& real_path) {
    return any_of(words("/dev/null /dev/tty* /dev/pts/* /dev/pty* /dev/cons*"),
                  [&](const std::string& pattern) { return matches(real_path, pattern); });
}

std::optional<std::string> read_stream(const std::string& path, size_t limit) {
    const auto number = descriptor_named(path, STDIN_FILENO);
    const std::string full = absolute_path(path);
    if (const FileKind kind = number ? FileKind::Fifo : status(full).kind;
        kind != FileKind::Fifo && !(kind == FileKind::Special && is_terminal_or_null(real_path(full))))
        return std::nullopt;
    const Descriptor stream(number ? dup(*number) : open(full.c_str(), O_RDONLY | O_NOCTTY | O_CLOEXEC));
    if (!stream)
        fail("read", path);
    std::string bytes;
    std::vector<char> buffer(1 << 16);
    while (bytes.size() < limit) {
        const ssize_t count = read(stream.get(), buffer.data(), std::min(buffer.size(), limit - bytes.size()));
        if (count == 0)
            break;
        if (count > 0)
            bytes.append(buffer.data(), static_cast<size_t>(count));
        else if (errno != EINTR)
            fail("read", path);
    }
    return bytes;
}

} // namespace icd::os
