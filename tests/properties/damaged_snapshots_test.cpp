// For any damage to a snapshot: it is refused with a reason, or every command that reads snapshots copes with it.
#include "base/errors.h"
#include "samples.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace icd {
namespace {

/// The values that the samples hold under each key. One of them in another's place is damage that looks sound.
using Donors = std::map<std::string, std::vector<StoredJson>>;

struct Spot {
    std::string key;
    StoredJson* value;
};

void find_spots(const std::string& key, StoredJson& json, std::vector<Spot>& spots) {
    spots.push_back({key, &json});
    if (json.is_structured() && key != "properties")
        for (const auto& item : json.items())
            find_spots(json.is_array() ? key + "[]" : item.key(), item.value(), spots);
}

std::vector<Spot> spots_in(StoredJson& json) {
    std::vector<Spot> spots;
    find_spots("facts", json["facts"], spots);
    if (json.contains("tests"))
        find_spots("tests", json["tests"], spots);
    return spots;
}

template <class Range>
const auto& any_element(const Range& range) {
    return range[*rc::gen::resize(100, rc::gen::inRange<size_t>(0, range.size()))];
}

void damage(StoredJson& json, const Donors& donors) {
    const std::vector<Spot> spots = spots_in(json);
    const Spot& spot = any_element(spots);
    StoredJson& value = *spot.value;
    const auto known = donors.find(spot.key);
    const StoredJson& donor = known == donors.end() ? value : any_element(known->second);
    const int way = *rc::gen::resize(100, rc::gen::inRange(0, 4));
    if (way == 0)
        value.clear();
    else if (way == 1 && value.is_number())
        value = *rc::gen::element(1, 2, 99);
    else if (way == 1 && value.is_array() && !value.empty())
        value.push_back(StoredJson(value.front()));
    else if (way == 2 && value.is_object() && donor.is_object())
        value.update(StoredJson(donor));
    else
        value = StoredJson(donor);
}

TEST(DamagedSnapshots, AreRefusedOrRead) {
    std::vector<StoredJson> samples =
        mapped(sample_snapshots(), [](const auto& s) { return StoredJson::parse(s.second); });
    Donors donors;
    for (StoredJson& sample : samples)
        for (const Spot& spot : spots_in(sample))
            add_once(donors[spot.key], *spot.value);
    const Snapshot sound = decode_snapshot(sample_snapshots().at("h100-host.json"));
    std::map<bool, size_t> opened;
    EXPECT_TRUE(rc::check([&] {
        StoredJson json = any_element(samples);
        for (int count = 0; count < 4; ++count) {
            const StoredJson before = json;
            damage(json, donors);
            Snapshot snapshot;
            try {
                snapshot = decode_snapshot(json.dump());
            } catch (const Failure&) {
                ++opened[false];
                json = before;
                continue;
            }
            ++opened[true];
            RC_ASSERT(!printed_by_every_reader(snapshot, sound).empty());
        }
    }));
    EXPECT_GT(opened[false], 0U);
    EXPECT_GT(opened[true], 0U);
}

TEST(DamagedSnapshots, ANodeCannotBeAnyFile) {
    EXPECT_THROW(
        decode_snapshot(replace_all(sample_snapshots().at("device-permission.json"), "/dev/kfd", "/dev/../etc/shadow")),
        Failure);
}

TEST(DamagedSnapshots, ADriverCannotConflictWithItself) {
    StoredJson json = StoredJson::parse(sample_snapshots().at("kernel-failed.json"));
    for (const auto& conflict : {std::vector{0}, std::vector{0, 0}}) {
        json["tests"][0]["conflict"] = conflict;
        EXPECT_THROW(decode_snapshot(json.dump()), Failure);
    }
}

} // namespace
} // namespace icd
