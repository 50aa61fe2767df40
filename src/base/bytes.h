#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace icd {

/// Random access to a file, or to bytes in memory. Parsers read through it, so they touch only what they need.
class ByteSource {
public:
    virtual ~ByteSource() = default;
    virtual uint64_t size() const = 0;
    /// Returns fewer bytes than `count` at the end.
    virtual std::string read(uint64_t offset, size_t count) const = 0;
};

class MemorySource final : public ByteSource {
public:
    explicit MemorySource(std::string_view bytes) : bytes_(bytes) {}
    uint64_t size() const override { return bytes_.size(); }
    std::string read(uint64_t offset, size_t count) const override {
        return offset < bytes_.size() ? std::string(bytes_.substr(offset, count)) : std::string();
    }

private:
    std::string_view bytes_;
};

/// The unsigned integer of `width` bytes at `offset`. Past the end it is zero, which every format here takes as "none".
inline uint64_t integer_at(std::string_view bytes, uint64_t offset, size_t width, bool big_endian = false) {
    if (offset > bytes.size() || width > bytes.size() - offset)
        return 0;
    uint64_t value = 0;
    for (size_t i = 0; i < width; ++i)
        value = value << 8 | static_cast<unsigned char>(bytes[offset + (big_endian ? i : width - 1 - i)]);
    return value;
}

} // namespace icd
