#include "formats/watch_record.h"

#include "base/host_types.h"
#include "base/paths.h"
#include "base/ranges.h"

#include <cstdlib>
#include <cstring>
#include <memory>
#include <set>

namespace icd {

int64_t WatchEvent::number(size_t index) const {
    return std::strtoll(text(index).c_str(), nullptr, 10);
}

Strings WatchRecord::list(const std::string& id) const {
    return mapped(words(value_of(texts, id).value_or("")),
                  [&](const std::string& item) { return value_of(texts, item).value_or(""); });
}

WatchRecord parse_watch_record(std::string_view bytes) {
    const auto header = std::make_unique<watcher::Header>();
    if (bytes.size() < sizeof *header)
        return {};
    std::memcpy(header.get(), bytes.data(), sizeof *header);
    WatchRecord record{{}, {}, header->used > watcher::room_for_events, header->processes, {}};
    for (const watcher::Mark& mark : header->marks)
        if (mark.process != 0 && mark.call < watcher::call_count)
            record.unfinished_calls[mark.process] = {
                watcher::call_names[mark.call],
                mark.driver == watcher::Mark::in_loader ? std::nullopt : std::optional<int64_t>(mark.driver)};
    for (const std::string& text : words(bytes.substr(sizeof *header, header->used), {&watcher::event_mark, 1})) {
        const Strings fields = split(until_nul(text), watcher::field_mark);
        if (fields.size() < 2 || fields[0].size() != 1)
            continue;
        const WatchEvent event{static_cast<watcher::Event>(fields[0][0]),
                               parse_number(fields[1]).value_or(0),
                               {fields.begin() + 2, fields.end()}};
        if (event.kind == watcher::Event::Text)
            record.texts[event.text(0)] = event.text(1);
        else
            record.events.push_back(event);
    }
    return record;
}

std::vector<LibraryRequest> library_requests(const std::vector<WatchEvent>& events, watcher::Event kind) {
    std::set<std::string> loaded;
    for (const WatchEvent& event : events)
        if (event.kind == watcher::Event::Mapped)
            loaded.insert(file_name(event.text(0)));
    std::vector<LibraryRequest> requests;
    std::set<std::string> names;
    for (const WatchEvent& event : events)
        if (event.kind == kind && !event.text(0).empty() && names.insert(event.text(0)).second) {
            const bool is_loaded = loaded.count(file_name(event.text(0))) > 0;
            requests.push_back({event.text(0), event.text(1), !is_loaded, is_loaded});
        }
    return requests;
}

} // namespace icd
