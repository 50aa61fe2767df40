#include "formats/icd_text.h"
#include "base/escape.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    for (const std::string& name : icd::parse_icd_text({data, size}).names)
        if (name.empty() || icd::contains(name, "\n") || icd::contains(icd::printable(name), "\033"))
            std::abort();
    return 0;
}
