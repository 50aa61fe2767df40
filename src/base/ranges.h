// Gives whole-container forms of the standard algorithms, which C++17 lacks.
#pragma once

#include <algorithm>
#include <iterator>
#include <type_traits>
#include <vector>

namespace icd {

template <class Range, class Value>
bool has(const Range& range, const Value& value) {
    return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

/// The first element that passes `test`, or null.
template <class Range, class Test>
auto* first_where(Range& range, Test test) {
    for (auto& element : range)
        if (test(element))
            return &element;
    return static_cast<decltype(&*std::begin(range))>(nullptr);
}

template <class Range, class Test>
bool any_of(const Range& range, Test test) {
    return first_where(range, test) != nullptr;
}

template <class Range, class Test>
size_t count_where(const Range& range, Test test) {
    return static_cast<size_t>(std::count_if(std::begin(range), std::end(range), test));
}

template <class Element, class Test>
void erase_where(std::vector<Element>& elements, Test test) {
    elements.erase(std::remove_if(elements.begin(), elements.end(), test), elements.end());
}

template <class Range, class Function>
auto mapped(const Range& range, Function function) {
    std::vector<std::decay_t<decltype(function(*std::begin(range)))>> results;
    results.reserve(std::size(range));
    for (const auto& element : range)
        results.push_back(function(element));
    return results;
}

template <class Map>
auto keys_of(const Map& map) {
    return mapped(map, [](const auto& item) { return item.first; });
}

template <class Element>
void append(std::vector<Element>& to, const std::vector<Element>& more) {
    to.insert(to.end(), more.begin(), more.end());
}

template <class Element, class Value>
void add_once(std::vector<Element>& to, const Value& value) {
    if (!has(to, value))
        to.emplace_back(value);
}

/// The smallest part of `items` for which `holds` is still true, in their order. It tries leaving out halves, then
/// quarters, and so on. `holds` is taken to be true of all the items together.
template <class Item, class Test>
std::vector<Item> smallest_subset(std::vector<Item> items, const Test& holds) {
    for (size_t chunk = (items.size() + 1) / 2; chunk > 0; chunk = chunk == 1 ? 0 : (chunk + 1) / 2)
        for (size_t at = 0; at < items.size() && items.size() > 1;) {
            std::vector<Item> rest = items;
            const auto first = rest.begin() + static_cast<ptrdiff_t>(at);
            rest.erase(first, first + static_cast<ptrdiff_t>(std::min(chunk, rest.size() - at)));
            if (!rest.empty() && holds(rest))
                items = rest;
            else
                at += chunk;
        }
    return items;
}

} // namespace icd
