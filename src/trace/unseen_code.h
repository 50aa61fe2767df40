// Judges by their files the programs and plug-ins of a run in which the watcher never ran.
#pragma once

#include "discover/system_view.h"
#include "trace/program_story.h"

namespace icd {

/// `first` is the command's own program.
std::vector<Unwatched> find_unwatched(const SystemView& view, const std::string& first, const WatchRecord& record);

/// Makes the story that of a program or plug-in that could not start for want of a loader, if there is one.
void find_start_without_loader(const SystemView& view, const WatchRecord& record, Story& story);

/// On Windows, what each program that never started lacks.
void find_start_without_dll(const SystemView& view, const WatchRecord& record, Story& story);

} // namespace icd
