#include "probe/message_reader.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    icd::MessageReader reader;
    reader.feed({data, size / 2});
    reader.feed({data + size / 2, size - size / 2});
    if (reader.probe().platforms.size() > icd::most_entries_listed)
        std::abort();
    return 0;
}
