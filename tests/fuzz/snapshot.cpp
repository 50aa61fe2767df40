// Whatever opens as a snapshot must also be safe for every command that reads one.
#include "../properties/samples.h"
#include "base/errors.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    icd::Snapshot snapshot;
    try {
        snapshot = icd::decode_snapshot({data, size});
    } catch (const icd::Failure&) {
        return 0;
    }
    icd::printed_by_every_reader(snapshot, snapshot);
    icd::printed_by_every_reader(snapshot, {});
    return 0;
}
