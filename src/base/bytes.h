// Reads numbers and strings from a file that may be damaged, checking every offset.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace icd {

/// Random access to a file, or to bytes in memory. Parsers read through it, so they touch only what they need.
class ByteSource {
public:
    virtual ~ByteSource() = default;
    virtual uint64_t size() const = 0;
    /// Returns fewer bytes than `count` only at the end. Throws ReadError.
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

/// Parsers make many small reads, to and fro between a few tables, so a file is read in blocks and some are kept.
class BufferedSource : public ByteSource {
public:
    explicit BufferedSource(size_t block_size = 4096) : block_size_(block_size) {}

    std::string read(uint64_t offset, size_t count) const final {
        const size_t skipped = offset % block_size_;
        if (count > block_size_ - skipped || offset >= size())
            return read_directly(offset, count);
        return MemorySource(block_at(offset - skipped)).read(skipped, count);
    }

private:
    static constexpr size_t most_blocks = 16;

    virtual std::string read_directly(uint64_t offset, size_t count) const = 0;

    const std::string& block_at(uint64_t offset) const {
        if (const auto found = blocks_.find(offset); found != blocks_.end())
            return found->second;
        if (blocks_.size() == most_blocks)
            blocks_.clear();
        return blocks_.emplace(offset, read_directly(offset, block_size_)).first->second;
    }

    size_t block_size_;
    mutable std::map<uint64_t, std::string> blocks_;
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
