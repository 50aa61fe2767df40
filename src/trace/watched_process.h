// Sorts the events of a traced run by process, and chooses the one that matters.
#pragma once

#include "formats/watch_record.h"
#include "model/program.h"

namespace icd {

struct WatchedProcess {
    uint64_t number = 0;
    uint64_t id = 0;
    std::vector<WatchEvent> events = {}; ///< A forked one's begin with those of its parent, up to the fork.
    std::optional<int> status = {};
    std::string signal = {};
    std::optional<UnfinishedCall> unfinished_call = {}; ///< That it died in, or is still in.
};

/// One that failed, unless a later one ran kernels and the command succeeded. Otherwise the last of those that got
/// furthest. Nothing if none asked for OpenCL.
std::optional<WatchedProcess> main_process(const WatchRecord& record, uint64_t command, const ProgramRun& run);

} // namespace icd
