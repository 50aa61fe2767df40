#include "carried/watcher/report.h"

#include "carried/watcher/host.h"

#include <iterator>

namespace icd::watcher {
namespace {

constexpr uint64_t first_hash = 0xcbf29ce484222325;

uint32_t own_number = 0;
uint32_t own_id = 0; ///< Zero until it is among the users. A child of vfork shares this, and is told apart by it.
bool begun[2];
uint32_t forked_from = 0;
bool is_fork_unreported = false;

/// FNV-1a.
uint64_t hashed(uint64_t hash, char byte) {
    return (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
}

/// Once the table is crowded, an event may be written again. The record's size still bounds that.
bool is_new(uint64_t hash) {
    constexpr size_t slots = sizeof record->seen / sizeof(uint64_t);
    for (size_t step = 0; step < 16; ++step) {
        uint64_t held = 0;
        if (__atomic_compare_exchange_n(&record->seen[(hash + step) % slots], &held, hash, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED) ||
            held == hash)
            return held != hash;
    }
    return true;
}

template <class Take>
void spell(Event event, const Field& process, std::initializer_list<Field> fields, Take take) {
    const auto take_field = [&](const char* text) {
        take(field_mark);
        for (size_t i = 0; i < longest_field && text[i] != '\0'; ++i)
            take(text[i] == event_mark || text[i] == field_mark ? '?' : text[i]);
    };
    take(event_mark);
    take(static_cast<char>(event));
    take_field(process.text());
    for (const Field& field : fields)
        take_field(field.text());
}

void join_users() {
    own_id = process_id();
    const uint32_t place = __atomic_fetch_add(&record->user_count, 1, __ATOMIC_RELAXED);
    record->users[place % std::size(record->users)] = {own_number, own_id};
}

struct OwnPlace {
    Mark* place;
    uint16_t thread;
    Mark held;

    bool is_ours() const { return held.process == own_number && held.thread == thread; }
};

OwnPlace own_place() {
    const uint64_t hash = (thread_identity() + own_number) * 0x9e3779b97f4a7c15;
    OwnPlace own{&record->marks[(hash >> 48) % std::size(record->marks)], static_cast<uint16_t>(hash >> 32), {}};
    __atomic_load(own.place, &own.held, __ATOMIC_RELAXED);
    return own;
}

} // namespace

Header* record = nullptr;

void start_reporting(Header* mapped) {
    own_number = __atomic_add_fetch(&mapped->processes, 1, __ATOMIC_RELAXED);
    record = mapped;
}

bool report_of(uint32_t process, Event event, std::initializer_list<Field> fields) {
    if (!record || __atomic_load_n(&record->used, __ATOMIC_RELAXED) > room_for_events)
        return false;
    uint32_t size = 0;
    uint64_t hash = first_hash;
    spell(event, int64_t{process}, fields, [&](char byte) {
        ++size;
        hash = hashed(hash, byte);
    });
    if (!is_new(hash))
        return false;
    size_t at = __atomic_fetch_add(&record->used, size, __ATOMIC_RELAXED);
    const size_t end = at + size;
    // Another thread may lengthen a string between the two passes.
    spell(event, int64_t{process}, fields, [&](char byte) {
        if (at < end && end <= room_for_events)
            reinterpret_cast<char*>(record + 1)[at++] = byte;
    });
    return true;
}

bool report(Event event, std::initializer_list<Field> fields) {
    return report_of(own_number, event, fields);
}

int64_t intern(const char* text) {
    uint64_t hash = first_hash;
    for (const char* byte = text; *byte != '\0'; ++byte)
        hash = hashed(hash, *byte);
    const auto id = static_cast<int64_t>(hash % 999'999'999'989);
    report_of(no_process, Event::Text, {id, text});
    return id;
}

bool begin_moment(Moment moment) {
    if (!record || has_asked() || __atomic_exchange_n(&begun[static_cast<int>(moment)], true, __ATOMIC_RELAXED))
        return false;
    if (own_id == 0)
        join_users();
    return true;
}

bool has_asked() {
    return begun[static_cast<int>(Moment::AskingForPlatforms)];
}

void note_fork() {
    if (has_asked() && !is_fork_unreported)
        forked_from = own_number;
    is_fork_unreported = has_asked(); // Most children never call OpenCL, and are of no interest.
    begun[static_cast<int>(Moment::SeekingLoader)] = false;
    own_id = 0;
    start_reporting(record);
}

bool has_inherited_opencl() {
    return forked_from != 0;
}

void report_exit(int status) {
    if (own_id != 0 && own_id == process_id())
        report(Event::Exited, {int64_t{status}, int64_t{own_place().is_ours()}});
}

void report_reaped(uint32_t id, int status, int signal) {
    const uint32_t count = record ? record->user_count : 0;
    for (uint32_t age = 1; age <= count && age <= std::size(record->users); ++age)
        if (const User user = record->users[(count - age) % std::size(record->users)]; user.id == id) {
            report_of(user.process, Event::Reaped, {int64_t{status}, int64_t{signal}});
            return;
        }
}

InCall::InCall(Call call, uint8_t driver) {
    if (is_fork_unreported) {
        is_fork_unreported = false;
        join_users();
        report(Event::Forked, {int64_t{forked_from}, int64_t{own_id}});
    }
    // Where two threads share a place, the second goes unmarked. That loses a little, and needs no locked instruction.
    const OwnPlace own = own_place();
    if (own.held.process != 0 && !own.is_ours())
        return;
    place_ = own.place;
    outer_ = own.held;
    Mark mark{own_number, own.thread, driver, static_cast<uint8_t>(call)};
    __atomic_store(place_, &mark, __ATOMIC_RELAXED);
}

InCall::~InCall() {
    if (place_)
        __atomic_store(place_, &outer_, __ATOMIC_RELAXED);
}

} // namespace icd::watcher
