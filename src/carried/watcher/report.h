// Writes events to the record. The watcher lives in other people's programs, so it has no C library, holds no
// descriptor, and allocates nothing.
#pragma once

#include "carried/watcher/record.h"

#include <initializer_list>

namespace icd::watcher {

long system_call(long number, long a = 0, long b = 0, long c = 0, long d = 0, long e = 0, long f = 0);

size_t length_of(const char* text);
bool starts_with(const char* text, const char* prefix);
bool equal(const char* a, const char* b);

/// Null if `part` is not in it.
const char* find(const char* text, const char* part);

/// Null if it is not set.
const char* value_in(char* const* variables, const char* name_and_equals);

class Field {
public:
    Field(const char* text) : text_(text ? text : "") {}
    Field(int64_t number);

    const char* text() const { return text_ ? text_ : digits_ + first_digit_; }

private:
    const char* text_ = nullptr;
    char digits_[22];
    int first_digit_ = 21;
};

/// Null if this process cannot reach it.
extern Header* record;

/// Finds the record beside the library that LD_AUDIT names.
void open_record(char* const* variables);

/// Whether the next program would find it too. A sandbox may have been given another /tmp.
bool is_record_in_sight();

uint32_t process_number();

void report(Event event, std::initializer_list<Field> fields);

/// Says, while it still can, that this process of root's is about to become that user.
void note_account(uint32_t user);

} // namespace icd::watcher
