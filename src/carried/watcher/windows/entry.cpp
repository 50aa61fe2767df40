// Starts the watcher. icd-doctor loads it into itself for a while, only so that its children get it.

#include "carried/watcher/host.h"
#include "carried/watcher/windows/system.h"

extern "C" BOOL watcher_entry(HMODULE self, DWORD reason, void* /*reserved*/) {
    using namespace icd::watcher;
    if (reason == DLL_PROCESS_DETACH && record && record->owner == process_id()) {
        stop_watching_launches();
        UnmapViewOfFile(record);
    }
    if (reason != DLL_PROCESS_ATTACH)
        return TRUE;
    own_module = self;
    auto* header = static_cast<Header*>(map_own_file(record_name));
    if (!header)
        return FALSE;
    start_reporting(header);
    watch_launches();
    if (header->owner != process_id()) {
        read_isolation();
        watch_libraries();
    }
    return TRUE;
}
