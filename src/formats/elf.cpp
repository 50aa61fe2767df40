#include "formats/elf.h"

#include "base/ranges.h"

#include <array>

// Fields are read by offset, since <elf.h> is absent on Windows and its structs have our byte order only.
namespace icd {
namespace {

enum : uint64_t { SharedObject = 3 };
enum : uint64_t { LoadSegment = 1, DynamicSegment = 2, InterpreterSegment = 3 };
enum : uint64_t {
    Needed = 1,
    SysvHash = 4,
    StringTable = 5,
    SymbolTable = 6,
    Soname = 14,
    Rpath = 15,
    Runpath = 29,
    GnuHash = 0x6ffffef5,
    VersionsDefined = 0x6ffffffc,
    VersionsNeeded = 0x6ffffffe,
    Auxiliary = 0x7ffffffd,
    Filter = 0x7fffffff,
};

constexpr size_t most_records = 512; ///< In any table or chain, so that a crafted file cannot keep us busy.
constexpr size_t longest_string = 4096;

struct Machine {
    uint64_t number;
    std::string_view narrow_name;
    std::string_view wide_name;
};

constexpr std::array<Machine, 9> machines{{
    {3, "x86", "x86"},
    {8, "mips", "mips64"},
    {20, "ppc", "ppc"},
    {21, "ppc64", "ppc64"},
    {22, "s390", "s390x"},
    {40, "arm", "arm"},
    {62, "x32", "x86-64"},
    {183, "arm64-ilp32", "arm64"},
    {243, "riscv32", "riscv64"},
}};

} // namespace

std::optional<ElfFile> ElfFile::parse(const ByteSource& source) {
    const std::string header = source.read(0, 64);
    if (!starts_with(header, "\177ELF") || header.size() < 20)
        return std::nullopt;
    ElfFile file(source);
    file.wide_ = header[4] == 2;
    file.big_endian_ = header[5] == 2;
    file.shared_ = file.field(header, 16, 2) == SharedObject;
    file.machine_ = file.field(header, 18, 2);
    file.read_segments(header);
    return file;
}

void ElfFile::read_segments(std::string_view header) {
    const size_t record_size = wide_ ? 56 : 32;
    const size_t count = std::min<size_t>(field(header, wide_ ? 56 : 44, 2), most_records);
    const std::string table = source_->read(field(header, wide_ ? 32 : 28, word()), count * record_size);
    for (size_t at = 0; at + record_size <= table.size(); at += record_size) {
        const uint64_t type = field(table, at, 4);
        const Segment segment{field(table, at + 2 * word(), word()), field(table, at + word(), word()),
                              field(table, at + 4 * word(), word())};
        if (type == DynamicSegment && dynamic_segments_++ == 0)
            read_dynamic_section(segment);
        if (type == InterpreterSegment)
            interpreter_ = until_nul(source_->read(segment.offset, 256));
        if (type != LoadSegment || segment.size == 0)
            continue;
        segments_.push_back(segment);
        damaged_ |= segment.offset > source_->size() || segment.size > source_->size() - segment.offset;
    }
    damaged_ |= segments_.empty() || (shared_ && dynamic_.empty());
}

void ElfFile::read_dynamic_section(const Segment& segment) {
    const std::string table = source_->read(segment.offset, std::min<uint64_t>(segment.size, most_records * 16));
    dynamic_.reserve(table.size() / (2 * word()));
    for (size_t at = 0; at < table.size(); at += 2 * word()) {
        const uint64_t kind = field(table, at, word());
        if (kind == 0)
            break;
        dynamic_.emplace_back(kind, field(table, at + word(), word()));
    }
}

std::string ElfFile::architecture() const {
    const Machine* known = first_where(machines, [&](const Machine& m) { return m.number == machine_; });
    const std::string name = known ? std::string(wide_ ? known->wide_name : known->narrow_name)
                                   : format("machine-{}/{}", machine_, 8 * word());
    return big_endian_ ? name + "-be" : name;
}

uint64_t ElfFile::field(std::string_view record, uint64_t offset, size_t width) const {
    return integer_at(record, offset, width, big_endian_);
}

std::string ElfFile::bytes_at(uint64_t address, size_t count) const {
    for (const Segment& segment : segments_)
        if (address >= segment.address && address - segment.address < segment.size)
            return source_->read(segment.offset + (address - segment.address), count);
    return {};
}

uint64_t ElfFile::word32_at(uint64_t address) const {
    return field(bytes_at(address, 4), 0, 4);
}

std::string ElfFile::string_at(uint64_t index) const {
    constexpr size_t usual = 128;
    const std::string text = until_nul(bytes_at(tag(StringTable) + index, usual));
    return text.size() < usual ? text : until_nul(bytes_at(tag(StringTable) + index, longest_string));
}

uint64_t ElfFile::tag(uint64_t which) const {
    const auto* found = first_where(dynamic_, [&](const auto& entry) { return entry.first == which; });
    return found ? found->second : 0;
}

Strings ElfFile::strings_tagged(uint64_t which) const {
    Strings strings;
    for (const auto& [kind, value] : dynamic_)
        if (kind == which)
            strings.push_back(string_at(value));
    return strings;
}

Strings ElfFile::imports(std::string_view prefix) const {
    constexpr uint64_t most_symbols = 1 << 16;
    constexpr uint64_t global_binding = 1;
    // GNU's table leaves the undefined symbols out, and so says where they end.
    const uint64_t count = std::min(word32_at((tag(GnuHash) != 0 ? tag(GnuHash) : tag(SysvHash)) + 4), most_symbols);
    const size_t size = wide_ ? 24 : 16;
    const std::string table = bytes_at(tag(SymbolTable), count * size);
    Strings names;
    for (size_t at = size; at + size <= table.size(); at += size)
        if (field(table, at + (wide_ ? 6 : 14), 2) == 0 &&
            field(table, at + (wide_ ? 4 : 12), 1) >> 4 == global_binding)
            if (std::string name = string_at(field(table, at, 4)); starts_with(name, prefix))
                names.push_back(std::move(name));
    return names;
}

std::string ElfFile::soname() const {
    return tag(Soname) ? string_at(tag(Soname)) : "";
}

Strings ElfFile::needed() const {
    return strings_tagged(Needed);
}

bool ElfFile::has_unread_needs() const {
    return dynamic_segments_ > 1 || dynamic_.size() >= most_records || any_of(dynamic_, [&](const auto& entry) {
               const bool is_text = entry.first == Needed || entry.first == Rpath || entry.first == Runpath;
               return entry.first == Auxiliary || entry.first == Filter ||
                      (is_text && string_at(entry.second).size() >= longest_string);
           });
}

Strings ElfFile::folders_tagged(uint64_t which) const {
    const std::string list = join(strings_tagged(which), ":");
    return list.empty() ? Strings() : split(list, ':');
}

Strings ElfFile::rpath() const {
    return folders_tagged(Rpath);
}

Strings ElfFile::runpath() const {
    return folders_tagged(Runpath);
}

bool ElfFile::defines(uint64_t symbol_index, std::string_view name) const {
    const size_t record_size = wide_ ? 24 : 16;
    const std::string symbol = bytes_at(tag(SymbolTable) + symbol_index * record_size, record_size);
    const uint64_t section = field(symbol, wide_ ? 6 : 14, 2);
    return section != 0 && string_at(field(symbol, 0, 4)) == name;
}

bool ElfFile::in_gnu_hash(uint64_t table, std::string_view symbol) const {
    uint32_t hash = 5381;
    for (const char c : symbol)
        hash = hash * 33 + static_cast<unsigned char>(c);
    const std::string header = bytes_at(table, 16);
    const uint64_t bucket_count = field(header, 0, 4);
    const uint64_t first_hashed = field(header, 4, 4);
    if (bucket_count == 0)
        return false;
    const uint64_t buckets = table + 16 + field(header, 8, 4) * word();
    const uint64_t first = word32_at(buckets + 4 * (hash % bucket_count));
    if (first == 0 || first < first_hashed)
        return false;
    const uint64_t chain = buckets + 4 * (bucket_count + first - first_hashed);
    for (size_t i = 0; i < most_records; ++i) {
        const std::string bytes = bytes_at(chain + 4 * i, 4);
        const uint64_t link = field(bytes, 0, 4);
        if ((link | 1) == (hash | 1) && defines(first + i, symbol))
            return true;
        if ((link & 1) || bytes.empty())
            break;
    }
    return false;
}

bool ElfFile::in_sysv_hash(uint64_t table, std::string_view symbol) const {
    uint32_t hash = 0;
    for (const char c : symbol) {
        hash = (hash << 4) + static_cast<unsigned char>(c);
        hash = (hash ^ (hash & 0xF0000000) >> 24) & 0x0FFFFFFF;
    }
    const uint64_t bucket_count = word32_at(table);
    uint64_t index = bucket_count ? word32_at(table + 8 + 4 * (hash % bucket_count)) : 0;
    for (size_t steps = 0; index != 0 && steps < most_records; ++steps) {
        if (defines(index, symbol))
            return true;
        index = word32_at(table + 8 + 4 * (bucket_count + index));
    }
    return false;
}

bool ElfFile::exports(std::string_view symbol) const {
    if (tag(GnuHash))
        return in_gnu_hash(tag(GnuHash), symbol);
    return tag(SysvHash) && in_sysv_hash(tag(SysvHash), symbol);
}

std::vector<VersionNeed> ElfFile::needed_versions() const {
    constexpr uint64_t weak = 2;
    std::vector<VersionNeed> needs;
    size_t budget = most_records;
    for (uint64_t at = tag(VersionsNeeded), step = at; step != 0 && budget != 0; at += step) {
        const std::string file = bytes_at(at, 16);
        const std::string library = string_at(field(file, 4, 4));
        uint64_t item_step = field(file, 8, 4);
        for (uint64_t item_at = at + item_step; --budget != 0 && item_step != 0; item_at += item_step) {
            const std::string item = bytes_at(item_at, 16);
            if (!(field(item, 4, 2) & weak))
                needs.push_back({library, string_at(field(item, 8, 4))});
            item_step = field(item, 12, 4);
        }
        step = field(file, 12, 4);
    }
    return needs;
}

Strings ElfFile::defined_versions() const {
    Strings versions;
    for (uint64_t at = tag(VersionsDefined), step = at; step != 0 && versions.size() < most_records; at += step) {
        const std::string definition = bytes_at(at, 20);
        versions.push_back(string_at(word32_at(at + field(definition, 12, 4))));
        step = field(definition, 16, 4);
    }
    return versions;
}

} // namespace icd
