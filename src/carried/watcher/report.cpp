#include "carried/watcher/report.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

namespace icd::watcher {
namespace {

constexpr size_t longest_field = 32 << 10;

uint32_t own_number = 0;
char record_path[1024];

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

} // namespace

Header* record = nullptr;

long system_call([[maybe_unused]] long number, [[maybe_unused]] long a, [[maybe_unused]] long b,
                 [[maybe_unused]] long c, [[maybe_unused]] long d, [[maybe_unused]] long e, [[maybe_unused]] long f) {
#if defined(__x86_64__)
    register long r10 asm("r10") = d;
    register long r8 asm("r8") = e;
    register long r9 asm("r9") = f;
    asm volatile("syscall"
                 : "+a"(number)
                 : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                 : "rcx", "r11", "memory");
    return number;
#elif defined(__aarch64__)
    register long x8 asm("x8") = number;
    register long x0 asm("x0") = a;
    register long x1 asm("x1") = b;
    register long x2 asm("x2") = c;
    register long x3 asm("x3") = d;
    register long x4 asm("x4") = e;
    register long x5 asm("x5") = f;
    asm volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
    return x0;
#else
    return -1; // The record is never opened, and the program counts as unwatched.
#endif
}

size_t length_of(const char* text) {
    size_t length = 0;
    while (text[length] != '\0')
        ++length;
    return length;
}

bool starts_with(const char* text, const char* prefix) {
    while (*prefix != '\0' && *text == *prefix)
        ++text, ++prefix;
    return *prefix == '\0';
}

bool equal(const char* a, const char* b) {
    return starts_with(a, b) && a[length_of(b)] == '\0';
}

const char* find(const char* text, const char* part) {
    for (; text && *text != '\0'; ++text)
        if (starts_with(text, part))
            return text;
    return nullptr;
}

const char* value_in(char* const* variables, const char* name_and_equals) {
    for (; variables && *variables; ++variables)
        if (starts_with(*variables, name_and_equals))
            return *variables + length_of(name_and_equals);
    return nullptr;
}

Field::Field(int64_t number) {
    digits_[first_digit_] = '\0';
    uint64_t rest = number < 0 ? 0 - static_cast<uint64_t>(number) : static_cast<uint64_t>(number);
    do
        digits_[--first_digit_] = static_cast<char>('0' + rest % 10);
    while ((rest /= 10) != 0);
    if (number < 0)
        digits_[--first_digit_] = '-';
}

void open_record(char* const* variables) {
    const char* list = value_in(variables, "LD_AUDIT=");
    const char* name = find(list, library_name);
    const char* folder = name;
    while (folder != list && name && folder[-1] != ':')
        --folder;
    const auto length = static_cast<size_t>(name - folder);
    if (!name || length + length_of(record_name) >= sizeof record_path)
        return;
    for (size_t i = 0; i <= length + length_of(record_name); ++i)
        record_path[i] = i < length ? folder[i] : record_name[i - length];
    const long file = system_call(SYS_openat, AT_FDCWD, reinterpret_cast<long>(record_path), O_RDWR | O_CLOEXEC);
    if (file < 0)
        return;
#ifdef SYS_mmap
    const long address = system_call(SYS_mmap, 0, record_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    record = address < 0 ? nullptr : reinterpret_cast<Header*>(address); // NOLINT(performance-no-int-to-ptr)
#endif
    system_call(SYS_close, file);
    own_number = record ? __atomic_add_fetch(&record->processes, 1, __ATOMIC_RELAXED) : 0;
}

bool is_record_in_sight() {
    return system_call(SYS_faccessat, AT_FDCWD, reinterpret_cast<long>(record_path)) == 0;
}

void note_account(uint32_t user) {
    if (!record || record->owner != 0)
        return;
    constexpr size_t longest_name = 255;
    char path[sizeof record_path + longest_name];
    size_t end = 0;
    for (size_t i = 0; record_path[i] != '\0'; ++i) {
        path[i] = record_path[i];
        end = path[i] == '/' ? i + 1 : end;
    }
    const size_t limit = end + longest_name;
    const auto add = [&](const char* text) {
        while (*text != '\0')
            path[end++] = *text++;
    };
    const auto add_id = [&](int64_t id) {
        if (const Field digits(id); end + 1 + length_of(digits.text()) <= limit) { // Further groups are left out.
            path[end++] = account_separator;
            add(digits.text());
        }
    };
    add(account_label);
    add_id(user);
    add_id(system_call(SYS_getegid));
    uint32_t groups[256];
    const long count = system_call(SYS_getgroups, sizeof groups / sizeof *groups, reinterpret_cast<long>(groups));
    for (long i = 0; i < count; ++i)
        add_id(groups[i]);
    path[end] = '\0';
    system_call(SYS_mkdirat, AT_FDCWD, reinterpret_cast<long>(path), 0700);
}

uint32_t process_number() {
    return own_number;
}

void report(Event event, std::initializer_list<Field> fields) {
    if (!record || __atomic_load_n(&record->used, __ATOMIC_RELAXED) > room_for_events)
        return;
    const Field process(int64_t{event == Event::Executed ? 0 : own_number});
    uint32_t size = 0;
    uint64_t hash = 0xcbf29ce484222325; // FNV-1a.
    spell(event, process, fields, [&](char byte) {
        ++size;
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    });
    if (!is_new(hash))
        return;
    size_t at = __atomic_fetch_add(&record->used, size, __ATOMIC_RELAXED);
    const size_t end = at + size;
    // Another thread may lengthen a string between the two passes.
    spell(event, process, fields, [&](char byte) {
        if (at < end && end <= room_for_events)
            reinterpret_cast<char*>(record + 1)[at++] = byte;
    });
}

} // namespace icd::watcher
