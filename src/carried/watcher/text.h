// Handles strings without the C library, whose functions the program may have replaced.
#pragma once

#include <cstddef>
#include <cstdint>

namespace icd::watcher {

size_t length_of(const char* text);
bool starts_with(const char* text, const char* prefix);
bool equal(const char* a, const char* b);

/// Null if `part` is not in it.
const char* find(const char* text, const char* part);

/// Null if it is not set.
const char* value_in(char* const* variables, const char* name_and_equals);

/// A string, or a number in decimal.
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

/// Builds a string in the caller's memory, and drops what does not fit.
class Writer {
public:
    Writer(char* place, size_t room) : text_(place), room_(room) { *place = '\0'; }

    Writer& add(const Field& field, size_t most_bytes = SIZE_MAX);
    char* text() const { return text_; }
    bool is_cut() const { return is_cut_; }

private:
    char* text_;
    size_t room_;
    size_t length_ = 0;
    bool is_cut_ = false;
};

} // namespace icd::watcher
