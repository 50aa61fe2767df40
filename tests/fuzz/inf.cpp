#include "formats/inf.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    icd::parse_inf({data, size});
    return 0;
}
