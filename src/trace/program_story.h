// Turns the events of a traced run into what is known of the one process that matters.
#pragma once

#include "formats/watch_record.h"
#include "model/process.h"
#include "model/program.h"

namespace icd {

struct LoaderRequest {
    LibraryRequest request;
    bool is_linked = false;
};

struct Story {
    Program program;
    ProgramRun run;
    Process process; ///< As it was when it asked.
    std::vector<LoaderRequest> loader_requests = {};
    std::vector<LibraryRequest> later_requests = {};
    uint64_t process_id = 0;
    unsigned stated_user = 0; ///< What the record says, which the process could have forged.
};

/// Of several processes that asked for OpenCL, it takes one that failed, or else the last of those that got furthest.
/// Paths are as reported.
void read_story(const WatchRecord& record, Story& story);

} // namespace icd
