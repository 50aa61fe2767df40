#include "os/streams.h"

#include "base/ranges.h"
#include "os/windows/streams.h"

#include <array>

namespace icd::os {

Handle open_stream(const std::string& path, DWORD access) {
    const std::array<DWORD, 3> standard{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    HANDLE stream = INVALID_HANDLE_VALUE;
    if (const auto number = descriptor_named(path, access == GENERIC_READ ? 0 : 1)) {
        SetLastError(ERROR_INVALID_HANDLE);
        if (const auto index = static_cast<size_t>(*number); index < standard.size())
            DuplicateHandle(GetCurrentProcess(), GetStdHandle(standard[index]), GetCurrentProcess(), &stream, 0, FALSE,
                            DUPLICATE_SAME_ACCESS);
    } else if (has(words("nul con conin$ conout$"), lower(path)) || starts_with(lower(path), R"(\\.\pipe\)")) {
        // A pipe's server could otherwise act with our rights.
        stream = CreateFileW(wide(path).c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, OPEN_EXISTING,
                             SECURITY_SQOS_PRESENT | SECURITY_ANONYMOUS, nullptr);
    } else {
        return nullptr;
    }
    if (!stream || stream == INVALID_HANDLE_VALUE)
        fail_with(GetLastError(), "open", path);
    return Handle(stream);
}

std::optional<std::string> read_stream(const std::string& path, size_t limit) {
    const Handle stream = open_stream(path, GENERIC_READ);
    if (!stream)
        return std::nullopt;
    std::string bytes;
    std::array<char, 1 << 14> buffer{};
    for (DWORD count = 1; count > 0 && bytes.size() < limit; bytes.append(buffer.data(), count)) {
        const auto wanted = static_cast<DWORD>(std::min(buffer.size(), limit - bytes.size()));
        if (!ReadFile(stream.get(), buffer.data(), wanted, &count, nullptr) && GetLastError() != ERROR_BROKEN_PIPE)
            fail_with(GetLastError(), "read", path);
    }
    return bytes;
}

} // namespace icd::os
