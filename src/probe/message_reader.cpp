#include "probe/message_reader.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "causes/suspects.h"

namespace icd {
namespace {

constexpr size_t most_oddities = 16;

} // namespace

bool MessageReader::feed(std::string_view bytes) {
    began_step_ = false;
    total_ += bytes.size();
    if (total_ > most_bytes)
        return false;
    for (size_t end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
        pending_.append(bytes.substr(0, end));
        if (const auto message = starts_with(pending_, "{") ? decode_message(pending_) : std::nullopt)
            take(*message);
        pending_.clear();
        bytes.remove_prefix(end + 1);
    }
    pending_ += bytes;
    return began_step_;
}

void MessageReader::take(const Message& message) {
    began_step_ = began_step_ || message.step;
    probe_.step = message.step.value_or(probe_.step);
    // How it died is for the parent to say.
    if (message.ending && message.ending != Probe::Crashed && message.ending != Probe::TimedOut)
        probe_.ending = *message.ending;
    if (!message.load_error.empty())
        probe_.load_error = message.load_error;
    if (message.refusal)
        probe_.refusal = message.refusal;
    if (message.measurement)
        probe_.measurement = *message.measurement;
    if (message.observation)
        take_observation(*message.observation);
    if (message.memory)
        recording().memory = message.memory;
    if (message.limits)
        probe_.limits = message.limits;
    probe_.footprint = message.footprint.value_or(probe_.footprint);
    take_listing(message);
}

void MessageReader::take_observation(const Observation& seen) {
    constexpr size_t most_locations = 3;
    Recording& kept = recording();
    kept.traced = kept.traced || seen.tracing_began;
    // What fails before the driver is loaded is our own, and what fails after it has answered is no cause.
    if (seen.failed && probe_.step.kind != Step::Starting && probe_.ending == Probe::NotRun)
        kept.calls.push_back(*seen.failed);
    if (kept.calls.size() > most_recorded_calls) {
        const auto older_half = kept.calls.begin() + most_recorded_calls / 2;
        const auto noise = std::find_if(kept.calls.begin(), older_half, is_noise);
        kept.calls.erase(noise == older_half ? kept.calls.begin() : noise);
    }
    for (FailedSystemCall& call : kept.calls)
        call.recovered =
            call.recovered || (call.purpose != FailedSystemCall::Device && call.error != FailedSystemCall::ExitStatus &&
                               seen.found == file_name(call.path));
    if (seen.location && kept.locations.size() < most_locations)
        kept.locations.push_back(*seen.location);
    if (seen.request && kept.requests.size() < most_recorded_requests)
        kept.requests.push_back(*seen.request);
}

void MessageReader::take_listing(const Message& message) {
    probe_.speaks_icd2 = probe_.speaks_icd2 || message.speaks_icd2;
    probe_.error = message.error.value_or(probe_.error);
    probe_.loader_version = message.loader_version.value_or(probe_.loader_version);
    if (message.quirk)
        add_once(probe_.quirks, *message.quirk);
    if (message.oddity && probe_.oddities.size() < most_oddities)
        add_once(probe_.oddities, *message.oddity);
    if (message.platform && probe_.platforms.size() < most_entries_listed)
        probe_.platforms.push_back(*message.platform);
    if (probe_.platforms.empty())
        return;
    Platform& platform = probe_.platforms.back();
    platform.device_error = message.device_error.value_or(platform.device_error);
    if (message.device && platform.devices.size() < most_devices)
        platform.devices.push_back(*message.device);
    if (message.property && !platform.devices.empty())
        platform.devices.back().properties[message.property->name] = message.property->value;
}

} // namespace icd
