#include "repair/record.h"

#include "base/errors.h"
#include "base/json.h"
#include "base/paths.h"
#include "base/ranges.h"

namespace icd {
namespace {

using Json = StoredJson;

constexpr size_t most_values = 4'000'000;

const std::map<Edit::Kind, std::string> edit_kinds{
    {Edit::Replace, "replace"}, {Edit::Rename, "rename"}, {Edit::SetMode, "set-mode"}};
const std::map<ItemState::Kind, std::string> item_kinds{
    {ItemState::Absent, "absent"},       {ItemState::File, "file"}, {ItemState::Link, "link"},
    {ItemState::Directory, "directory"}, {ItemState::Key, "key"},   {ItemState::Value, "value"},
    {ItemState::Other, "other"}};

const std::map<Action::Kind, std::string> action_kinds{{Action::JoinGroup, "join-group"},
                                                       {Action::InstallPackage, "install-package"},
                                                       {Action::LoadModule, "load-module"},
                                                       {Action::ReloadUnits, "reload-units"}};

std::string bytes_in(const Json& field) {
    return percent_decoded(field.get<std::string>());
}

template <class Kind, class Names>
Kind kind_named(const Json& field, const Names& names) {
    const auto* found = first_where(names, [&](const auto& row) { return field == row.second; });
    if (!found)
        throw Failure("it has an unknown kind of edit");
    return found->first;
}

unsigned number_in(const Json& field) {
    if (!field.is_number_unsigned() || field.get<uint64_t>() > UINT32_MAX)
        throw Failure("it has a bad number");
    return field.get<unsigned>();
}

Json encode_state(const ItemState& state) {
    Json json{{"kind", item_kinds.at(state.kind)}, {"bytes", percent_encoded(state.bytes)}, {"mode", state.mode}};
    if (state.owner && state.group)
        json.update({{"owner", *state.owner}, {"group", *state.group}});
    if (state.attributes) {
        Json& attributes = json["attributes"] = Json::object();
        for (const auto& [name, value] : *state.attributes)
            attributes[percent_encoded(name)] = percent_encoded(value);
    }
    return json;
}

ItemState decode_state(const Json& json) {
    ItemState state{kind_named<ItemState::Kind>(json.at("kind"), item_kinds), bytes_in(json.at("bytes")),
                    number_in(json.at("mode"))};
    if (json.contains("owner")) {
        state.owner = number_in(json.at("owner"));
        state.group = number_in(json.at("group"));
    }
    if (json.contains("attributes")) {
        Attributes& attributes = state.attributes.emplace();
        for (const auto& [name, value] : json.at("attributes").get<Attributes>())
            attributes[percent_decoded(name)] = percent_decoded(value);
    }
    return state;
}

Edit decode_edit(const Json& json) {
    Edit edit{kind_named<Edit::Kind>(json.at("kind"), edit_kinds),
              bytes_in(json.at("place")),
              bytes_in(json.at("name")),
              decode_state(json.at("before")),
              decode_state(json.at("after")),
              bytes_in(json.at("new_name")),
              bytes_in(json.at("reason"))};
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
        edits.push_back({{"kind", edit_kinds.at(edit.kind)},
                         {"place", percent_encoded(edit.place)},
                         {"name", percent_encoded(edit.name)},
                         {"new_name", percent_encoded(edit.new_name)},
                         {"reason", percent_encoded(edit.reason)},
                         {"before", encode_state(edit.before)},
                         {"after", encode_state(edit.after)}});
    Json json{{"format", Record::format_version},
              {"finished", record.finished},
              {"time", percent_encoded(record.time)},
              {"run", percent_encoded(record.run)},
              {"edits", edits}};
    if (const auto& action = record.action)
        json["action"] = {{"kind", action_kinds.at(action->kind)},
                          {"subject", percent_encoded(action->subject)},
                          {"detail", percent_encoded(action->detail)}};
    return json.dump(2) + "\n";
}

Record decode_record(std::string_view text) try {
    const Json json = parse_bounded(text, most_values);
    if (const unsigned version = number_in(json.at("format")); version < 1 || version > Record::format_version)
        throw Failure(format("it is in format {}, and this release reads up to format {}; use a newer icd-doctor",
                             version, Record::format_version));
    Record record{json.at("finished").get<bool>(), bytes_in(json.at("time")), {}};
    for (const Json& edit : json.at("edits"))
        record.edits.push_back(decode_edit(edit));
    record.run = percent_decoded(json.value("run", "")); // Format 1 has neither of these two.
    if (const Json action = json.value("action", Json()); !action.is_null())
        record.action = {kind_named<Action::Kind>(action.at("kind"), action_kinds), bytes_in(action.at("subject")),
                         bytes_in(action.at("detail"))};
    return record;
} catch (const Json::exception& error) {
    throw Failure(format("it is damaged ({})", error.what()));
}

} // namespace icd
