#include "stored/snapshot_format.h"

#include "base/ranges.h"
#include "formats/text_encoding.h"
#include "knowledge/vendors.h"
#include "stored/fact_fields.h"
#include "stored/marked_strings.h"
#include "stored/snapshot_checks.h"

namespace icd {
namespace {

constexpr unsigned format_version = 1;
constexpr std::string_view kind = "icd-doctor snapshot";
constexpr size_t most_values = 1'000'000;

/// Afresh, so that a newer icd-doctor brings what it knows to an old case.
void look_up_vendors(Snapshot& snapshot) {
    for (Driver& driver : snapshot.facts.drivers)
        driver.vendor = identify_vendor(driver);
}

/// Earlier releases built a kernel only where they doubted the compiler or the cache, and kept that as an experiment.
void take_builds_as_tests(Facts& facts) {
    if (!facts.tests.empty())
        return;
    for (size_t index = 0; index < facts.drivers.size(); ++index) {
        const Driver& driver = facts.drivers[index];
        const Platform* platform =
            first_where(driver.probe.platforms, [](const Platform& p) { return !p.devices.empty(); });
        const Experiment* in_cache = find_experiment(driver.experiments, "BuildInCache");
        const Experiment* build = find_experiment(driver.experiments, "Build");
        if (in_cache && (!build || !in_cache->probe.kernels_passed()))
            build = in_cache;
        if (!platform || !build)
            continue;
        DeviceTest& test =
            facts.tests.emplace_back(DeviceTest{*platform, platform->devices.front(), build->probe, index, {}});
        test.task = {.build_only = true, .tiny = true};
        test.is_in_own_cache = build == in_cache;
    }
}

bool has_our_kind(const StoredJson& json) {
    return json.is_object() && json.contains("kind") && json["kind"] == kind;
}

/// PowerShell and Notepad change the encoding of what passes through them.
StoredJson parse_in_any_encoding(std::string_view bytes) {
    return parse_bounded(decode_text(bytes).text, most_values);
}

void check_format(const StoredJson& json) {
    if (!has_our_kind(json))
        throw Failure(json.contains("findings") ? "it is the output of --json; a snapshot is made with --save"
                                                : "it is not a snapshot of icd-doctor's");
    if (!json.contains("format") || !json["format"].is_number_unsigned())
        throw Failure("it is damaged (it names no format)");
    if (json["format"] != format_version)
        throw Failure(format("it is in format {}, and this release reads format {}; use a newer icd-doctor",
                             json["format"].dump(), format_version));
}

template <class Value>
void add_vocabulary(const std::string& place, Strings& names) {
    if constexpr (stored::is_a<std::optional, Value> || stored::is_a<std::vector, Value>) {
        add_vocabulary<typename Value::value_type>(place, names);
    } else if constexpr (std::is_enum_v<Value>) {
        for (const auto& row : stored::Names<Value>::all)
            names.push_back(format("{}={}", place, row.second));
    } else if constexpr (std::is_aggregate_v<Value>) {
        stored::Fields<Value>::each([&](const char* key, auto field, auto /*marks*/) {
            const std::string inner = place.empty() ? key : format("{}.{}", place, key);
            names.push_back(inner);
            add_vocabulary<std::decay_t<decltype(std::declval<Value>().*field)>>(inner, names);
        });
    }
}

} // namespace

std::string encode_snapshot(const Snapshot& snapshot) {
    StoredJson json = stored::encode(snapshot);
    json.update({{"kind", kind}, {"format", format_version}});
    std::string text = json.dump(1) + "\n";
    decode_snapshot(text); // What is saved must open again.
    return text;
}

Snapshot decode_snapshot(std::string_view bytes) {
    if (bytes.size() > largest_snapshot)
        throw Failure(format("it is larger than {}, which is the limit", byte_size(largest_snapshot)));
    if (bytes.empty())
        throw Failure("it is empty");
    const StoredJson json = parse_in_any_encoding(bytes);
    check_format(json);
    Snapshot snapshot;
    stored::decode(json, snapshot);
    look_up_vendors(snapshot);
    check_snapshot(snapshot);
    take_builds_as_tests(snapshot.facts);
    return snapshot;
}

bool is_snapshot(std::string_view bytes) try {
    return has_our_kind(parse_in_any_encoding(bytes));
} catch (const Failure&) {
    return false;
}

Snapshot with_strings_changed(Snapshot snapshot, const std::function<std::string(const std::string&)>& change) {
    stored::change_strings(snapshot,
                           [&](const std::string& text, const stored::StringRole& /*role*/) { return change(text); });
    look_up_vendors(snapshot);
    return snapshot;
}

Strings snapshot_vocabulary() {
    Strings names;
    add_vocabulary<Snapshot>("", names);
    return names;
}

} // namespace icd
