#include "repair/record.h"
#include "base/errors.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    std::string once;
    try {
        once = icd::encode_record(icd::decode_record({data, size}));
    } catch (const icd::Failure&) {
        return 0;
    }
    if (icd::encode_record(icd::decode_record(once)) != once)
        std::abort();
    return 0;
}
