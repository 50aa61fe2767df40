#include "child/messages.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "stored/probe_fields.h"

namespace icd {
namespace stored {

STORED_FIELDS(MemoryQuery, library, pci_address);
STORED_FIELDS(Observation, tracing_began, failed, found, location, request);
STORED_FIELDS(ChildTask, drivers, loader, program, memory_query, preloads, watched, as_cygwin, all_properties, kernels,
              user, group, groups, directory, limits, tells_limits, scratch_variables, guarded, vouched, restarted,
              security_label);
STORED_FIELDS(PropertyValue, name, value);
STORED_FIELDS(Message, step, ending, load_error, refusal, error, loader_version, quirk, oddity, platform, device_error,
              device, property, measurement, observation, memory, limits, footprint, speaks_icd2);

} // namespace stored
std::optional<Message> decode_message(std::string_view line) try {
    constexpr size_t most_values = 256;
    Message message;
    stored::decode(parse_bounded(line, most_values), message);
    return message;
} catch (const Failure&) {
    return std::nullopt;
}

Strings encode_task(const ChildTask& task) {
    constexpr size_t longest_argument = 64 << 10; // Half of what Linux allows.
    const std::string text = stored::encode(task).dump();
    Strings arguments;
    for (size_t at = 0; at < text.size(); at += longest_argument)
        arguments.push_back(text.substr(at, longest_argument));
    return arguments;
}

ChildTask decode_task(const Strings& arguments) {
    ChildTask task;
    stored::decode(parse_bounded(join(arguments, ""), SIZE_MAX), task);
    return task;
}

std::string encode_message(const Message& message) {
    return stored::encode(message).dump() + "\n";
}

} // namespace icd
