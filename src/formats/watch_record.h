// Reads the events that watched processes wrote. They share the file with unknown code, so nothing in it is trusted.
#pragma once

#include "base/observations.h"
#include "base/text.h"
#include "carried/watcher/record.h"
#include <map>

namespace icd {

struct WatchEvent {
    watcher::Event kind;
    uint64_t process = 0;
    Strings fields;

    /// Empty, or zero, past the last.
    std::string text(size_t index) const { return index < fields.size() ? fields[index] : ""; }
    int64_t number(size_t index) const;
};

struct UnfinishedCall {
    std::string name;
    std::optional<int64_t> driver; ///< Its number in the process. Nothing if the call was still in the loader.
};

struct WatchRecord {
    std::vector<WatchEvent> events;
    std::map<std::string, std::string> texts; ///< By id.
    bool overflowed = false;
    uint64_t processes = 0;
    std::map<uint64_t, UnfinishedCall> unfinished_calls; ///< By process.

    /// The texts that a list names, in its order.
    Strings list(const std::string& id) const;
};

WatchRecord parse_watch_record(std::string_view bytes);

/// The libraries that were opened by name, in their order.
std::vector<LibraryRequest> library_requests(const std::vector<WatchEvent>& events,
                                             watcher::Event kind = watcher::Event::Sought);

} // namespace icd
