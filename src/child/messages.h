// Carries a task to the child, and what the child learns back, in the JSON that snapshots use.
#pragma once

#include "child/task.h"

namespace icd {

struct PropertyValue {
    std::string name;
    std::string value;
};

/// One line from the child. Each stands alone, so whatever was sent before a crash is kept.
struct Message {
    std::optional<Step> step = {};
    std::optional<Probe::Ending> ending = {};
    std::string load_error = {};
    std::optional<Distrust> refusal = {};
    std::optional<int> error = {};
    std::optional<std::string> loader_version = {};
    std::optional<Quirk> quirk = {};
    std::optional<Oddity> oddity = {};
    std::optional<Platform> platform = {};
    std::optional<int> device_error = {};       ///< Of the last platform.
    std::optional<Device> device = {};          ///< Of the last platform.
    std::optional<PropertyValue> property = {}; ///< Of the last device.
    std::optional<Measurement> measurement = {};
    std::optional<Observation> observation = {};
    std::optional<GpuMemory> memory = {};
    std::optional<Limits> limits = {};
    std::optional<Footprint> footprint = {};
    bool speaks_icd2 = false;
};

/// As command-line arguments.
Strings encode_task(const ChildTask& task);
ChildTask decode_task(const Strings& arguments);
std::string encode_message(const Message& message);

/// Nothing for a line that a driver wrote or spoiled.
std::optional<Message> decode_message(std::string_view line);

} // namespace icd
