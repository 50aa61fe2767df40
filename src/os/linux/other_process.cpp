#include "os/linux/other_process.h"

#include "base/bytes.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "os/files.h"
#include "os/posix/descriptor.h"
#include "os/read_failures.h"

#include <climits>
#include <fcntl.h>

namespace icd::os {
namespace {

std::vector<FileMapping> code_mappings(const std::string& folder) {
    return parse_code_mappings(text_if_readable(folder + "/maps", 4 << 20));
}

std::string file_at(const std::vector<FileMapping>& mappings, uint64_t address) {
    const FileMapping* found =
        first_where(mappings, [&](const FileMapping& m) { return address >= m.start && address < m.end; });
    return found ? found->path : "";
}

bool is_runtime(const std::string& path) {
    static const Strings patterns = words("libc.so* libc-2* libpthread* libstdc++* libgcc_s* ld-*");
    return any_of(patterns, [&](const std::string& pattern) { return matches(file_name(path), pattern); });
}

std::string target_of(const std::string& link) {
    return if_readable([&] { return read_link(link); }).value_or("");
}

std::vector<FileMapping> parse_file_mappings(const std::string& maps) {
    std::vector<FileMapping> mappings;
    for (const std::string& line : words(maps, "\n")) {
        const size_t slash = line.find('/');
        // The range, the rights, the offset, the device and the inode come before the path.
        const Strings fields = slash == std::string::npos ? Strings() : words(line.substr(0, slash), " ");
        if (const Strings ends = fields.size() == 5 ? split(fields[0], '-') : Strings(); ends.size() == 2)
            mappings.push_back({parse_number(ends[0], 16).value_or(0), parse_number(ends[1], 16).value_or(0),
                                line.substr(slash), parse_number(fields[4]).value_or(0), contains(fields[1], "x")});
    }
    return mappings;
}

} // namespace

std::vector<FileMapping> parse_code_mappings(const std::string& maps) {
    std::vector<FileMapping> mappings = parse_file_mappings(maps);
    erase_where(mappings, [](const FileMapping& mapping) { return !mapping.is_executable; });
    return mappings;
}

std::vector<FileMapping> OtherProcess::file_mappings() const {
    return parse_file_mappings(text_if_readable(folder_ + "/maps", SIZE_MAX));
}

std::string OtherProcess::bytes_at(uint64_t address, size_t count) const {
    const Descriptor memory(open((folder_ + "/mem").c_str(), O_RDONLY | O_CLOEXEC));
    std::string bytes(count, '\0');
    bytes.resize(static_cast<size_t>(
        std::max<ssize_t>(pread(memory.get(), bytes.data(), count, static_cast<off_t>(address)), 0)));
    return bytes;
}

std::string OtherProcess::string_at(uint64_t address) const {
    return until_nul(bytes_at(address, PATH_MAX));
}

std::string OtherProcess::descriptor_link(uint64_t number) const {
    const auto descriptor = static_cast<int>(number);
    return descriptor == AT_FDCWD ? folder_ + "/cwd" : format("{}/fd/{}", folder_, descriptor);
}

std::string OtherProcess::descriptor_path(uint64_t number) const {
    return target_of(descriptor_link(number));
}

std::string OtherProcess::program() const {
    return target_of(folder_ + "/exe");
}

uint64_t OtherProcess::mapped_bytes() const {
    const std::string pages = text_if_readable(folder_ + "/statm", 256);
    return parse_number(pages.substr(0, pages.find(' '))).value_or(0) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
}

std::string OtherProcess::code_at(uint64_t address) const {
    return file_at(code_mappings(folder_), address);
}

std::string OtherProcess::code_behind(uint64_t address, uint64_t stack) const {
    const std::vector<FileMapping> mappings = code_mappings(folder_);
    std::string innermost = file_at(mappings, address);
    const std::string frames = innermost.empty() || is_runtime(innermost) ? bytes_at(stack, 16 << 10) : "";
    for (size_t at = 0; at < frames.size(); at += sizeof(void*))
        if (std::string caller = file_at(mappings, integer_at(frames, at, sizeof(void*)));
            !caller.empty() && !is_runtime(caller) && caller != program())
            return caller;
    return innermost;
}

} // namespace icd::os
