#include "stored/marked_strings.h"

#include "stored/fact_fields.h"

namespace icd::stored {
namespace {

/// Returns whether the value stays in its list or map.
template <class Value, Privacy... marks>
bool change_in(Value& value, Marks<marks...> all, StringRole role, const StringChange& change);

template <class Map, Privacy of_keys, Privacy... of_values>
void change_in_map(Map& map, Marks<of_keys, of_values...> /*all*/, const StringChange& change) {
    Map result;
    for (auto& [key, element] : map)
        if (std::string new_key = key; change_in(new_key, Marks<of_keys>(), {}, change) &&
                                       change_in(element, Marks<of_values...>(), {.key = key}, change))
            result.emplace(std::move(new_key), std::move(element));
    map = std::move(result);
}

template <class Value, Privacy... marks>
bool change_in(Value& value, Marks<marks...> all, StringRole role, const StringChange& change) {
    if constexpr (std::is_same_v<Value, std::string>) {
        static_assert(sizeof...(marks) == 1,
                      "Give each stored string one mark from stored/privacy.h, as in (Path)home.");
        ((role.privacy = marks), ...);
        const auto result = value.empty() ? value : change(value, role);
        value = result.value_or("");
        return result.has_value();
    } else if constexpr (is_a<std::optional, Value>) {
        return !value || change_in(*value, all, role, change);
    } else if constexpr (is_a<std::vector, Value>) {
        Value kept;
        for (role.index = 0; role.index < value.size(); ++role.index)
            if (change_in(value[role.index], all, role, change))
                kept.push_back(std::move(value[role.index]));
        value = std::move(kept);
    } else if constexpr (is_a<std::map, Value>) {
        static_assert(sizeof...(marks) > 0, "Mark a stored map's keys, and then its values if they are strings.");
        change_in_map(value, all, change);
    } else {
        static_assert(sizeof...(marks) == 0, "Only strings take a mark. A struct's own list marks its fields.");
        if constexpr (!std::is_scalar_v<Value>)
            Fields<Value>::each(
                [&](const char* /*key*/, auto field, auto own) { change_in(value.*field, own, {}, change); });
    }
    return true;
}

} // namespace

void change_strings(Snapshot& snapshot, const StringChange& change) {
    change_in(snapshot, Marks<>(), {}, change);
}

void visit_strings(Snapshot snapshot, const std::function<void(const std::string&, const StringRole&)>& visit) {
    change_strings(snapshot, [&](const std::string& text, const StringRole& role) {
        visit(text, role);
        return text;
    });
}

} // namespace icd::stored
