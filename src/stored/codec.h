// Turns the model's values into JSON and back, given a list of each struct's fields and each enum's names.
#pragma once

#include "base/errors.h"
#include "base/json.h"
#include "base/ranges.h"
#include "stored/privacy.h"

#include <boost/preprocessor/control/iif.hpp>
#include <boost/preprocessor/punctuation/is_begin_parens.hpp>
#include <boost/preprocessor/seq/enum.hpp>
#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/seq/transform.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>
#include <limits>
#include <map>

namespace icd::stored {

template <class Struct>
struct Fields;
template <class Enum>
struct Names;

// The names in these two lists are the keys and values in the JSON. A field that has its default value is left out.
// The compiler refuses a list that misses a field or an enumerator.
// In a snapshot, a field that holds strings also needs a mark from privacy.h: `(Path)home`. A map takes one for its
// keys, and another if its values are strings: `(Public, Variable)environment`.

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ICD_DROP_MARKS(...)
#define ICD_OPEN_MARKS(...) (__VA_ARGS__),
#define ICD_FIRST(first, ...) first
#define ICD_FIRST_OF(...) ICD_FIRST(__VA_ARGS__)
#define ICD_MARKS(...) Marks<__VA_ARGS__>()
#define ICD_CALL(macro, arguments) macro arguments
#define ICD_WITH_MARKS(s, unused, field) BOOST_PP_IIF(BOOST_PP_IS_BEGIN_PARENS(field), field, () field)
#define ICD_FIELD_NAME(s, unused, field) ICD_DROP_MARKS field
#define ICD_VISIT_FIELD(r, Struct, field)                                                                              \
    visit(BOOST_PP_STRINGIZE(ICD_DROP_MARKS field), &Struct::ICD_DROP_MARKS field,                                     \
                             ICD_CALL(ICD_MARKS, ICD_FIRST_OF(ICD_OPEN_MARKS field)));
#define ICD_MARKED_FIELDS(Struct, fields)                                                                              \
    template <>                                                                                                        \
    struct Fields<Struct> {                                                                                            \
        static void has_no_others(Struct& whole) {                                                                     \
            [[maybe_unused]] auto& [BOOST_PP_SEQ_ENUM(BOOST_PP_SEQ_TRANSFORM(ICD_FIELD_NAME, _, fields))] = whole;     \
        }                                                                                                              \
        template <class Visit>                                                                                         \
        static void each(Visit visit) {                                                                                \
            BOOST_PP_SEQ_FOR_EACH(ICD_VISIT_FIELD, Struct, fields)                                                     \
        }                                                                                                              \
    }
#define STORED_FIELDS(Struct, ...)                                                                                     \
    ICD_MARKED_FIELDS(Struct, BOOST_PP_SEQ_TRANSFORM(ICD_WITH_MARKS, _, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__)))

#define ICD_NAME_CASE(r, Enum, name) case Enum::name:
#define ICD_NAME_ROW(r, Enum, name) {Enum::name, BOOST_PP_STRINGIZE(name)},
#define STORED_NAMES(Enum, ...)                                                                                        \
    template <>                                                                                                        \
    struct Names<Enum> {                                                                                               \
        static void has_no_others(Enum value) {                                                                        \
            switch (value) {                                                                                           \
                BOOST_PP_SEQ_FOR_EACH(ICD_NAME_CASE, Enum, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__)) break;               \
            }                                                                                                          \
        }                                                                                                              \
        static constexpr std::pair<Enum, const char*> all[] = {                                                        \
            BOOST_PP_SEQ_FOR_EACH(ICD_NAME_ROW, Enum, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))};                         \
    }
// NOLINTEND(bugprone-macro-parentheses)

template <template <class...> class Template, class Type>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template, Template<Arguments...>> = true;

template <class Value>
StoredJson encode(const Value& value);

template <class Struct>
StoredJson encode_fields(const Struct& value) {
    static const Struct blank{};
    StoredJson object = StoredJson::object();
    Fields<Struct>::each([&](const char* key, auto field, auto /*marks*/) {
        using Field = std::decay_t<decltype(value.*field)>;
        if constexpr (std::is_pointer_v<Field>) { // Into our own tables: the reader looks it up afresh.
        } else if constexpr (std::is_scalar_v<Field> || std::is_same_v<Field, std::string>) {
            if (value.*field != blank.*field)
                object[key] = encode(value.*field);
        } else if constexpr (is_a<std::optional, Field>) {
            if (value.*field)
                object[key] = encode(value.*field);
        } else if (StoredJson part = encode(value.*field); !part.empty()) {
            object[key] = std::move(part);
        }
    });
    return object;
}

template <class Value>
StoredJson encode(const Value& value) {
    if constexpr (std::is_same_v<Value, std::string>) {
        return percent_encoded(value);
    } else if constexpr (std::is_enum_v<Value>) {
        for (const auto& [known, name] : Names<Value>::all)
            if (known == value)
                return name;
        return nullptr;
    } else if constexpr (std::is_arithmetic_v<Value>) {
        return value;
    } else if constexpr (is_a<std::optional, Value>) {
        return value ? encode(*value) : StoredJson();
    } else if constexpr (is_a<std::vector, Value>) {
        StoredJson array = StoredJson::array();
        for (const auto& element : value)
            array.push_back(encode(element));
        return array;
    } else if constexpr (is_a<std::map, Value>) {
        StoredJson object = StoredJson::object();
        for (const auto& [key, element] : value)
            object[percent_encoded(key)] = encode(element);
        return object;
    } else {
        return encode_fields(value);
    }
}

/// Where in the JSON a value is, for a message.
struct Place {
    const Place* outer = nullptr;
    std::string_view key = {};

    std::string spelled() const {
        return !outer || !outer->outer ? std::string(key) : format("{}.{}", outer->spelled(), key);
    }
    void require(bool condition, std::string_view expected) const {
        if (!condition)
            throw Failure(format("it is damaged ({} is not {})", outer ? spelled() : "the whole", expected));
    }
};

template <class Number>
bool fits(const StoredJson& json) {
    if constexpr (std::is_floating_point_v<Number>)
        return json.is_number();
    else if (json.is_number_unsigned())
        return json.get<uint64_t>() <= static_cast<uint64_t>(std::numeric_limits<Number>::max());
    else
        return json.is_number_integer() &&
               json.get<int64_t>() >= static_cast<int64_t>(std::numeric_limits<Number>::min());
}

/// Ignores keys that it does not know, which a later release may have added. Throws Failure.
template <class Value>
void decode(const StoredJson& json, Value& value, const Place& place = {}) {
    if constexpr (std::is_same_v<Value, std::string>) {
        constexpr size_t longest = 1 << 20;
        place.require(json.is_string() && json.get_ref<const std::string&>().size() <= longest,
                      "text of a sane length");
        value = percent_decoded(json.get_ref<const std::string&>());
    } else if constexpr (std::is_enum_v<Value>) {
        const auto& all = Names<Value>::all;
        const auto* found =
            std::find_if(std::begin(all), std::end(all), [&](const auto& row) { return json == row.second; });
        place.require(found != std::end(all), "a value that this release knows");
        value = found->first;
    } else if constexpr (std::is_same_v<Value, bool>) {
        place.require(json.is_boolean(), "true or false");
        value = json.get<bool>();
    } else if constexpr (std::is_arithmetic_v<Value>) {
        place.require(fits<Value>(json), "a number in its range");
        value = json.get<Value>();
    } else if constexpr (is_a<std::optional, Value>) {
        if (!json.is_null())
            decode(json, value.emplace(), place);
    } else if constexpr (is_a<std::vector, Value>) {
        constexpr size_t most_bytes = 32 << 20; // "{}" is short, and some of our structs are long.
        place.require(json.is_array() && json.size() <= most_bytes / sizeof(typename Value::value_type),
                      "a list of a sane length");
        for (const StoredJson& element : json)
            decode(element, value.emplace_back(), place);
    } else if constexpr (is_a<std::map, Value>) {
        place.require(json.is_object(), "an object");
        for (const auto& item : json.items())
            decode(item.value(), value[percent_decoded(item.key())], place);
    } else if constexpr (!std::is_pointer_v<Value>) {
        place.require(json.is_object(), "an object");
        Fields<Value>::each([&](const char* key, auto field, auto /*marks*/) {
            if (const auto found = json.find(key); found != json.end())
                decode(*found, value.*field, {&place, key});
        });
    }
}

} // namespace icd::stored
