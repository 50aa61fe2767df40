#include "repair/record.h"

#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"

#include <array>
#include <nlohmann/json.hpp>

namespace icd {
namespace {

using Json = nlohmann::json;

constexpr std::array<std::string_view, 3> edit_kinds{"replace", "rename", "set-mode"};
constexpr std::array<std::string_view, 7> item_kinds{"absent", "file", "link", "directory", "key", "value", "other"};

/// JSON holds only Unicode, and file names and contents are any bytes at all.
std::string percent_encoded(std::string_view bytes) {
    std::string text;
    for (const char c : bytes)
        text += c >= ' ' && c <= '~' && c != '%' ? std::string(1, c) : format("%{:02X}", static_cast<unsigned char>(c));
    return text;
}

std::string percent_decoded(const Json& field) {
    const auto text = field.get<std::string>();
    std::string bytes;
    for (size_t i = 0; i < text.size(); i += text[i] == '%' ? 3 : 1) {
        const auto code = text[i] != '%'        ? static_cast<unsigned char>(text[i])
                          : i + 2 < text.size() ? parse_number(text.substr(i + 1, 2), 16)
                                                : std::nullopt;
        if (!code)
            throw Failure("it has a bad % escape");
        bytes += static_cast<char>(*code);
    }
    return bytes;
}

template <class Kind, class Names>
Kind kind_named(const Json& field, const Names& names) {
    const auto found = std::find(names.begin(), names.end(), field.get<std::string>());
    if (found == names.end())
        throw Failure("it has an unknown kind of edit");
    return static_cast<Kind>(found - names.begin());
}

unsigned number_in(const Json& field) {
    if (!field.is_number_unsigned() || field.get<uint64_t>() > UINT32_MAX)
        throw Failure("it has a bad number");
    return field.get<unsigned>();
}

Json encode_state(const ItemState& state) {
    Json json{{"kind", item_kinds[state.kind]}, {"bytes", percent_encoded(state.bytes)}, {"mode", state.mode}};
    if (state.owner && state.group)
        json.update({{"owner", *state.owner}, {"group", *state.group}});
    return json;
}

ItemState decode_state(const Json& json) {
    ItemState state{kind_named<ItemState::Kind>(json.at("kind"), item_kinds), percent_decoded(json.at("bytes")),
                    number_in(json.at("mode"))};
    if (json.contains("owner")) {
        state.owner = number_in(json.at("owner"));
        state.group = number_in(json.at("group"));
    }
    return state;
}

Edit decode_edit(const Json& json) {
    Edit edit{kind_named<Edit::Kind>(json.at("kind"), edit_kinds),
              percent_decoded(json.at("place")),
              percent_decoded(json.at("name")),
              decode_state(json.at("before")),
              decode_state(json.at("after")),
              percent_decoded(json.at("new_name")),
              percent_decoded(json.at("reason"))};
    const auto is_plain = [&](const std::string& name) {
        return !name.empty() && name != "." && name != ".." && file_name(join_path(edit.place, name)) == name;
    };
    if (!edit.in_registry() &&
        (!is_absolute(edit.place) || !is_plain(edit.name) || (edit.kind == Edit::Rename && !is_plain(edit.new_name))))
        throw Failure("it has a bad path");
    return edit;
}

} // namespace

std::string encode_record(const Record& record) {
    Json edits = Json::array();
    for (const Edit& edit : record.edits)
        edits.push_back({{"kind", edit_kinds[edit.kind]},
                         {"place", percent_encoded(edit.place)},
                         {"name", percent_encoded(edit.name)},
                         {"new_name", percent_encoded(edit.new_name)},
                         {"reason", percent_encoded(edit.reason)},
                         {"before", encode_state(edit.before)},
                         {"after", encode_state(edit.after)}});
    return Json{{"format", Record::format_version},
                {"finished", record.finished},
                {"time", percent_encoded(record.time)},
                {"edits", edits}}
               .dump(2) +
           "\n";
}

Record decode_record(std::string_view text) try {
    const Json json = Json::parse(text);
    if (const unsigned version = number_in(json.at("format")); version != Record::format_version)
        throw Failure(format("it is in format {}, and this release reads format {}; use a newer icd-doctor", version,
                             Record::format_version));
    Record record{json.at("finished").get<bool>(), percent_decoded(json.at("time")), {}};
    for (const Json& edit : json.at("edits"))
        record.edits.push_back(decode_edit(edit));
    return record;
} catch (const Json::exception& error) {
    throw Failure(format("it is damaged ({})", error.what()));
}

} // namespace icd
