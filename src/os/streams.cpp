#include "os/streams.h"

#include <climits>

namespace icd::os {

std::optional<int> descriptor_named(const std::string& path, int dash) {
    if (path == "-")
        return dash;
    const Strings standard{"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    for (size_t number = 0; number < standard.size(); ++number)
        if (path == standard[number])
            return static_cast<int>(number);
    for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"})
        if (starts_with(path, folder))
            if (const auto number = parse_number(path.substr(folder.size())); number && *number <= INT_MAX)
                return static_cast<int>(*number);
    return std::nullopt;
}

} // namespace icd::os
