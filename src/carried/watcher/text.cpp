#include "carried/watcher/text.h"

namespace icd::watcher {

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

Writer& Writer::add(const Field& field, size_t most_bytes) {
    const char* more = field.text();
    for (size_t i = 0; i < most_bytes && more[i] != '\0' && !is_cut_; ++i) {
        is_cut_ = length_ + 1 == room_;
        text_[is_cut_ ? length_ : length_++] = more[i];
    }
    text_[length_] = '\0';
    return *this;
}

} // namespace icd::watcher
