#include "causes/evidence_phrases.h"

#include "base/paths.h"
#include "wording/phrases.h"

namespace icd {
namespace {

std::string describe(const FailedLoad& load) {
    if (load.missing.empty())
        return format("load {}: {}", load.name, load.error);
    const MissingDependency& first = load.missing.front();
    if (load.path.empty())
        return format("load {}: not found", load.name);
    if (load.is_empty && first.lack.of == Lack::Content)
        return format("load {}: {} is empty", join(first.chain, " -> "), first.found);
    return "load " + icd::describe(first);
}

} // namespace

std::string describe(const FailedSystemCall& call) {
    if (call.error == FailedSystemCall::ExitStatus)
        return format("{} ended with {}", call.path, call.error_text);
    const std::string subject = call.bytes != 0 && (call.path.empty() || call.error == FailedSystemCall::NoMemory)
                                    ? "of " + byte_size(call.bytes)
                                : call.purpose == FailedSystemCall::Library ? file_name(call.path)
                                                                            : call.path;
    return format("{}{}: {}", trim(call.call + " " + subject),
                  call.helper.empty() ? "" : format(" (in {})", call.helper), call.error_text);
}

std::string describe(const MissingDependency& missing) {
    return format("{} ({})", join(missing.chain, " -> "),
                  missing.lack.of == Lack::File ? "not found"
                                                : format("{} lacks {}", missing.found, describe(missing.lack)));
}

std::string describe(const Suspect& suspect) {
    return suspect.load ? describe(*suspect.load) : describe(*suspect.call);
}

std::string describe(const Location& location) {
    const std::string call = location.path.empty() ? location.call : format("{} on {}", location.call, location.path);
    const std::string place = call.empty() || location.library.empty()
                                  ? "in " + call + location.library
                                  : format("in {}, called from {}", call, location.library);
    if (location.lock_holder != 0)
        return format("{}; process {}{} holds that lock", place, location.lock_holder,
                      location.holders_name.empty() ? "" : format(" ({})", location.holders_name));
    return location.helper.empty() ? place : format("{}; its helper {} has not ended", place, location.helper);
}

} // namespace icd
