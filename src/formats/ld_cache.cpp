#include "formats/ld_cache.h"

#include "base/bytes.h"

namespace icd {
namespace {

constexpr size_t header_size = 48;
constexpr size_t entry_size = 24;
constexpr size_t longest_path = 4096;

/// Before glibc 2.32 the current format followed a table in the old one.
std::string_view without_old_table(std::string_view bytes) {
    if (!starts_with(bytes, "ld.so-1.7.0"))
        return bytes;
    const size_t start = bytes.find("glibc-ld.so.cache");
    return start == std::string_view::npos ? std::string_view() : bytes.substr(start);
}

} // namespace

std::vector<CachedLibrary> parse_ld_cache(std::string_view bytes) {
    bytes = without_old_table(bytes);
    if (!starts_with(bytes, "glibc-ld.so.cache1.1"))
        return {};
    const bool big_endian = (integer_at(bytes, 28, 1) & 3) == 3;
    const auto string_named_at = [&](size_t field) {
        const uint64_t offset = integer_at(bytes, field, 4, big_endian);
        return offset < bytes.size() ? until_nul(bytes.substr(offset, longest_path)) : std::string();
    };
    std::vector<CachedLibrary> libraries;
    uint64_t remaining = std::min<uint64_t>(integer_at(bytes, 20, 4, big_endian), 65536);
    for (size_t at = header_size; remaining-- > 0 && at + entry_size <= bytes.size(); at += entry_size) {
        CachedLibrary library{string_named_at(at + 4), string_named_at(at + 8)};
        if (!library.name.empty() && starts_with(library.path, "/") && !contains(library.path, "/glibc-hwcaps/"))
            libraries.push_back(std::move(library));
    }
    return libraries;
}

} // namespace icd
