#include "os/process.h"

#include "base/ranges.h"
#include "os/files.h"
#include "os/system.h"

namespace icd::os {
namespace {

constexpr size_t room_for_notice = 64;
constexpr size_t half = (CappedOutput::limit - room_for_notice) / 2;

} // namespace

Environment Command::variables() const {
    return changed(starting_from ? *starting_from : os::environment(), environment);
}

Command without_dead_folders(Command command) {
    const Environment variables = command.variables();
    const auto is_dead = [](const std::string& folder) { return status(folder).kind == FileKind::Unknown; };
    if (Strings folders = split(value_of(variables, "PATH").value_or(""), ':'); any_of(folders, is_dead)) {
        erase_where(folders, is_dead);
        command.environment["PATH"] = join(folders, ":");
    }
    if (is_dead(value_of(variables, "TMPDIR").value_or("")))
        command.environment["TMPDIR"] = std::nullopt;
    return command;
}

void CappedOutput::append(std::string_view bytes) {
    total_ += bytes.size();
    const std::string_view start = bytes.substr(0, half - head_.size());
    head_ += start;
    tail_ += bytes.substr(start.size());
    if (tail_.size() > half)
        tail_.erase(0, tail_.size() - half);
}

std::string CappedOutput::text() const {
    const uint64_t dropped = total_ - head_.size() - tail_.size();
    return dropped ? format("{}\n[{} left out]\n{}", head_, byte_size(dropped), tail_) : head_ + tail_;
}

std::string preload_list(const Environment& variables, const std::string& watcher) {
    const auto others = value_of(variables, "LD_PRELOAD");
    return others ? format("{}:{}", *others, watcher) : watcher;
}

} // namespace icd::os
