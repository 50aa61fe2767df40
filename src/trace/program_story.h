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
    Strings later_libraries = {};                       ///< On Windows, the DLLs that came once it had asked.
    std::optional<LibraryRequest> unfinished_load = {}; ///< The loader was opening this when the process ended.
    uint64_t process_id = 0;
    unsigned stated_user = 0; ///< What the record says, which the process could have forged.
};

/// Tells of the process that matters most. Paths are as reported. `command` is the id of the process that we started.
void read_story(const WatchRecord& record, uint64_t command, Story& story);

} // namespace icd
